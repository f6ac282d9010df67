target_sources(memprof_runtime PRIVATE syscalls.c)
target_sources(memprof_interposers PRIVATE interposers.c)
