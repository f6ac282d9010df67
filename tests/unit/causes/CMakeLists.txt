memprof_unit_test(causes SOURCES classes_test.c reference.c
  PRODUCT runtime/analyses/causes/causes.c runtime/analyses/causes/lines.c
          runtime/misses/records.c runtime/misses/tables.c runtime/data/site_objects.c)
