target_sources(memprof_runtime PRIVATE footprint.c hot_chunks.c)
target_sources(memprof_lean PRIVATE marks.c)
