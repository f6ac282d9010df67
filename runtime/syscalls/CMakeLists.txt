target_sources(memprof_runtime PRIVATE syscalls.c)
