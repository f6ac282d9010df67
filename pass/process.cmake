target_sources(memprof_pass PRIVATE Library.cpp Redirects.cpp)
