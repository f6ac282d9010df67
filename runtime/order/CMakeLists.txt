target_sources(memprof_runtime PRIVATE order.c)
