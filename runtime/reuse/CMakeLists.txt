target_sources(memprof_runtime PRIVATE reuse.c stack.c)
