target_sources(memprof_runtime PRIVATE lines.c trace.c)
