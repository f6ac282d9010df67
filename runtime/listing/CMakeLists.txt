target_sources(memprof_runtime PRIVATE listing.c)
