target_sources(memprof_runtime PRIVATE cache.c caches.c lru.c outer.c)
target_sources(memprof_lean PRIVATE data.c fetch.c schedule.c)
