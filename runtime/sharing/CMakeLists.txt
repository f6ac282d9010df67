target_sources(memprof_runtime PRIVATE sharing.c)
