memprof_unit_test(causes SOURCES classes_test.c reference.c
  PRODUCT runtime/analyses/causes/causes.c runtime/analyses/causes/lines.c
          runtime/analyses/causes/tables.c runtime/data/site_objects.c)
