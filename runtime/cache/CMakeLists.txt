target_sources(memprof_runtime PRIVATE cache.c caches.c level.c lru.c narrow.c)
target_sources(memprof_lean PRIVATE fetch.c schedule.c)
set_source_files_properties(narrow.c TARGET_DIRECTORY memprof_runtime PROPERTIES
  COMPILE_OPTIONS -fno-tree-slp-vectorize) # which would stall on requests that it had just spilled
