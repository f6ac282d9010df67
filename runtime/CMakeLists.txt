add_library(memprof_runtime OBJECT)

foreach(folder settings core control process library calls objects cache tlb footprint workingset
               deps patterns order trace allocs syscalls causes reuse sharing)
  add_subdirectory(${folder})
endforeach()
