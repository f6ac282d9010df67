target_sources(memprof_pass PRIVATE Exclusions.cpp)
