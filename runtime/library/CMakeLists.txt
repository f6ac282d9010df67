target_sources(memprof_runtime PRIVATE heap.c library.c strings.c tally.c transfers.c)
