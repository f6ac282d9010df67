# What hooks run while the program's vector registers are live: see model/task.h.
set(hook_safe
  analyses/cache/fetch.c analyses/cache/frame_misses.c analyses/cache/schedule.c
  analyses/footprint/marks.c
  dispatch/accesses.c dispatch/classes.c dispatch/code.c dispatch/records.c dispatch/visits.c
  dispatch/windows.c
  hooks/access_hooks.c hooks/frame_hook.c hooks/hooks.c hooks/quick_hooks.c hooks/streams.c
  hooks/hint_hook.c hooks/timing_hook.c hooks/sync_hook.c
  model/forks.c model/frame_sites.c model/losses.c model/task.c)
add_library(memprof_hook_safe OBJECT ${hook_safe})
target_compile_options(memprof_hook_safe PRIVATE ${MEMPROF_HOOK_SAFE_FLAGS})

# Definitions of libc's own names, which only the shared library may have.
set(interposers libc/allocator_interposers.c libc/system_interposers.c process/interposers.c)
add_library(memprof_interposers OBJECT ${interposers})
add_library(memprof_static_interposers OBJECT process/static_interposers.c)

file(GLOB_RECURSE ordinary CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.c *.S)
list(REMOVE_ITEM ordinary ${hook_safe} ${interposers} process/static_interposers.c)
add_library(memprof_runtime OBJECT ${ordinary})
# A load that joins two fields stalls if they have just been stored one by one.
target_compile_options(memprof_runtime PRIVATE -fno-tree-slp-vectorize)

set(parts memprof_runtime memprof_hook_safe memprof_report memprof_simulator memprof_profile
          memprof_settings memprof_support memprof_arch)
foreach(part IN LISTS parts ITEMS memprof_interposers memprof_static_interposers)
  # Hooks can run before thread-local storage holds the canary.
  target_compile_options(${part} PRIVATE -fno-stack-protector -U_FORTIFY_SOURCE)
endforeach()

add_library(memprof_shared SHARED)
target_link_libraries(memprof_shared PRIVATE ${parts} memprof_interposers)
set_target_properties(memprof_shared PROPERTIES OUTPUT_NAME memprof)
# Lazy binding would run the dynamic loader inside a hook.
target_link_options(memprof_shared PRIVATE LINKER:-z,now,-z,nodelete,-z,defs)

# One object with only the exported symbols global, so that ours cannot clash with the program's.
list(APPEND parts memprof_static_interposers)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_custom_command(OUTPUT memprof.o
  COMMAND "${CMAKE_LINKER}" -r -o memprof.o ${objects}
  COMMAND "${CMAKE_OBJCOPY}" --localize-hidden memprof.o
  DEPENDS ${parts} ${objects} COMMAND_EXPAND_LISTS VERBATIM)
add_library(memprof_static STATIC "${CMAKE_CURRENT_BINARY_DIR}/memprof.o")
set_target_properties(memprof_static PROPERTIES
  OUTPUT_NAME memprof LINKER_LANGUAGE C ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
