target_sources(memprof_runtime PRIVATE deps.c)
