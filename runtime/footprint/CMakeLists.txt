target_sources(memprof_runtime PRIVATE footprint.c)
