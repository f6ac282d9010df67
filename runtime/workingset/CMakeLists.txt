target_sources(memprof_runtime PRIVATE workingset.c)
