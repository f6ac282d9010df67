target_sources(memprof_runtime PRIVATE cache.c caches.c level.c lru.c narrow.c)
target_sources(memprof_lean PRIVATE fetch.c schedule.c)
