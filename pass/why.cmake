target_sources(memprof_pass PRIVATE AccessPaths.cpp Chasing.cpp DataNames.cpp Globals.cpp
                                    Receivers.cpp VariableNames.cpp)
