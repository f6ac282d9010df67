target_sources(memprof_runtime PRIVATE objects.c)
