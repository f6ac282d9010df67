target_sources(memprof_runtime PRIVATE trace.c)
