target_sources(memprof_runtime PRIVATE allocs.c)
if(TARGET memprof_interposers)
  target_sources(memprof_interposers PRIVATE interposers.c)
endif()
