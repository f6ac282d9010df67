target_sources(memprof_pass PRIVATE VariableNames.cpp)
