target_sources(memprof_runtime PRIVATE ../core/data.c ../core/touch.c globals.c names.c objects.c)
