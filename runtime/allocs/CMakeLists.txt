target_sources(memprof_runtime PRIVATE allocs.c)
