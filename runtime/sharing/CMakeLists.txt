target_sources(memprof_runtime PRIVATE contention.c sharing.c)
