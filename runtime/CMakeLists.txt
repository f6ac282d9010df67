add_library(memprof_runtime OBJECT)
# A load that joins two fields stalls if they have just been stored one by one.
target_compile_options(memprof_runtime PRIVATE -fno-tree-slp-vectorize)
# What hooks run while the program's vector registers are live: see core/thread.h.
add_library(memprof_lean OBJECT)
target_compile_options(memprof_lean PRIVATE -mgeneral-regs-only -mno-red-zone -ffreestanding)
# Definitions of libc's own names, which only the shared library may have.
add_library(memprof_interposers OBJECT)

foreach(folder settings core control process library calls objects cache tlb footprint workingset
               deps patterns listing order trace allocs syscalls causes reuse sharing)
  add_subdirectory(${folder})
endforeach()

set(parts memprof_runtime memprof_lean memprof_settings memprof_report memprof_support)
foreach(part IN LISTS parts ITEMS memprof_interposers)
  # Hooks can run before thread-local storage holds the canary.
  target_compile_options(${part} PRIVATE -fno-stack-protector -U_FORTIFY_SOURCE)
endforeach()

add_library(memprof_shared SHARED)
target_link_libraries(memprof_shared PRIVATE ${parts} memprof_interposers)
set_target_properties(memprof_shared PROPERTIES OUTPUT_NAME memprof)
# Lazy binding would run the dynamic loader inside a hook.
target_link_options(memprof_shared PRIVATE LINKER:-z,now,-z,nodelete,-z,defs)

# One object with only the exported symbols global, so that ours cannot clash with the program's.
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_custom_command(OUTPUT memprof.o
  COMMAND "${CMAKE_LINKER}" -r -o memprof.o ${objects}
  COMMAND "${CMAKE_OBJCOPY}" --localize-hidden memprof.o
  DEPENDS ${parts} ${objects} COMMAND_EXPAND_LISTS VERBATIM)
add_library(memprof_static STATIC "${CMAKE_CURRENT_BINARY_DIR}/memprof.o")
set_target_properties(memprof_static PROPERTIES
  OUTPUT_NAME memprof LINKER_LANGUAGE C ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
