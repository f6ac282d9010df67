target_sources(memprof_runtime PRIVATE calls.c)
