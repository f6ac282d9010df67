target_sources(memprof_runtime PRIVATE allocs.c)
target_sources(memprof_interposers PRIVATE interposers.c)
