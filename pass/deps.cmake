target_sources(memprof_pass PRIVATE
  Births.cpp LoopControl.cpp LoopFacts.cpp Reductions.cpp SourceView.cpp)
