memprof_unit_test(caches SOURCES caches_test.c reference.c
  PRODUCT runtime/analyses/cache/caches.c runtime/analyses/cache/fetch.c
          runtime/analyses/cache/schedule.c)
