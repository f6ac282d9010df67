memprof_unit_test(caches SOURCES caches_test.c reference.c
  PRODUCT runtime/cache/caches.c runtime/cache/fetch.c runtime/cache/level.c runtime/cache/lru.c
          runtime/cache/narrow.c runtime/cache/schedule.c support/memory.c)
