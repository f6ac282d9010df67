target_sources(memprof_runtime PRIVATE tlb.c)
