memprof_unit_test(causes SOURCES classes_test.c reference.c
  PRODUCT runtime/causes/causes.c runtime/causes/lines.c runtime/causes/rows.c runtime/core/touch.c
          runtime/settings/geometry.c runtime/settings/slice.c report/profile.c report/schema.c
          support/map.c support/memory.c support/shadow.c support/text.c)
