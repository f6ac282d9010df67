target_sources(memprof_runtime PRIVATE cache.c)
