set(loader_bitcode "${CMAKE_CURRENT_BINARY_DIR}/loader.bc")
add_custom_command(
  OUTPUT "${loader_bitcode}"
  COMMAND "${MEMPROF_CLANG}" -std=gnu11 -D_GNU_SOURCE -Os -fPIC -fno-stack-protector -Wall -Wextra
          $<$<BOOL:${MEMPROF_WERROR}>:-Werror> "-I${PROJECT_SOURCE_DIR}/include" -emit-llvm -c
          "${CMAKE_CURRENT_SOURCE_DIR}/loader.c" -o "${loader_bitcode}"
  DEPENDS loader.c "${PROJECT_SOURCE_DIR}/include/memprof/contract.h"
  COMMAND_EXPAND_LISTS VERBATIM)

# LLVM's symbols come from the clang that loads the plugin.
add_library(memprof_pass MODULE
  AccessPaths.cpp Accesses.cpp Births.cpp Chasing.cpp Choose.cpp CompiledCopy.cpp DataNames.cpp
  Evidence.cpp Exclusions.cpp Globals.cpp IndirectAllocators.cpp Library.cpp Linkage.cpp LoopControl.cpp
  LoopFacts.cpp MachineCode.cpp Origins.cpp Plan.cpp Plugin.cpp Probes.cpp Receivers.cpp
  Redirects.cpp Reductions.cpp Rewrite.cpp SourceView.cpp Streams.cpp VariableNames.cpp "${loader_bitcode}")
set_target_properties(memprof_pass PROPERTIES
  PREFIX "" OUTPUT_NAME memprof CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
  UNITY_BUILD ${MEMPROF_UNITY} UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(memprof_pass SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
# Full debug information for LLVM's headers would double the time that the build takes.
target_compile_options(memprof_pass PRIVATE -fno-rtti -fno-exceptions -O1 -g1)
set_source_files_properties(Linkage.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS "MPROF_LOADER_BITCODE=\"${loader_bitcode}\"" OBJECT_DEPENDS "${loader_bitcode}")
