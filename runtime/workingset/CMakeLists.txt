target_sources(memprof_runtime PRIVATE timeline.c touches.c workingset.c)
