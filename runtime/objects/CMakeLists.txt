target_sources(memprof_runtime PRIVATE ../core/data.c objects.c)
