target_sources(memprof_runtime PRIVATE patterns.c tally.c)
