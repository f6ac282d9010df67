set(loader_bitcode "${CMAKE_CURRENT_BINARY_DIR}/loader.bc")
add_custom_command(
  OUTPUT "${loader_bitcode}"
  COMMAND "${MEMPROF_CLANG}" -std=gnu11 -D_GNU_SOURCE -Os -fPIC -fno-stack-protector -Wall -Wextra
          $<$<BOOL:${MEMPROF_WERROR}>:-Werror> "-I${PROJECT_SOURCE_DIR}/include"
          "-I${PROJECT_SOURCE_DIR}" -emit-llvm -c
          "${CMAKE_CURRENT_SOURCE_DIR}/rewrite/loader.c" -o "${loader_bitcode}"
  DEPENDS rewrite/loader.c x86/unattached.h "${PROJECT_SOURCE_DIR}/include/memprof/contract.h"
          "${PROJECT_SOURCE_DIR}/include/memprof/nests.h"
  COMMAND_EXPAND_LISTS VERBATIM)

# LLVM's symbols come from the clang that loads the plugin.
add_library(memprof_pass MODULE
  support/Library.cpp support/SourceNames.cpp support/VariableNames.cpp
  plan/Plan.cpp plan/Sites.cpp
  x86/Intrinsics.cpp x86/Probes.cpp
  prepare/Exclusions.cpp prepare/IndirectAllocators.cpp prepare/SourceView.cpp
  survey/Accesses.cpp survey/StackAllocations.cpp survey/Survey.cpp
  describe/BlockFlow.cpp describe/OutlinedNames.cpp describe/Receivers.cpp describe/Storage.cpp
  describe/WrittenMembers.cpp describe/AccessPaths.cpp describe/CompiledCopy.cpp describe/DataNames.cpp describe/Globals.cpp
  describe/HeapBlockNames.cpp describe/MachineCode.cpp describe/MachineFlow.cpp describe/MachineGraph.cpp
  describe/PointerChasing.cpp
  describe/Accumulators.cpp describe/NestParts.cpp describe/Nests.cpp describe/NestTerms.cpp
  loops/Addresses.cpp loops/Clauses.cpp loops/Heading.cpp loops/LoopAccesses.cpp
  loops/LoopControl.cpp loops/LoopFacts.cpp loops/LoopMemory.cpp loops/Mentions.cpp
  loops/Origins.cpp loops/Positions.cpp loops/Reductions.cpp loops/WorkSharing.cpp
  loops/WrittenCode.cpp
  copies/Entries.cpp copies/LoopTables.cpp copies/SourceLoops.cpp copies/Survivors.cpp
  copies/Witnesses.cpp
  rewrite/Linkage.cpp rewrite/Redirects.cpp rewrite/Rewrite.cpp rewrite/Streams.cpp
  rewrite/Synchronisation.cpp
  Plugin.cpp "${loader_bitcode}")
set_target_properties(memprof_pass PROPERTIES
  PREFIX "" OUTPUT_NAME memprof CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
  UNITY_BUILD ${MEMPROF_UNITY} UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(memprof_pass SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
# Full debug information for LLVM's headers would double the time that the build takes.
target_compile_options(memprof_pass PRIVATE -fno-rtti -fno-exceptions -O1 -g1)
set_source_files_properties(rewrite/Linkage.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS "MPROF_LOADER_BITCODE=\"${loader_bitcode}\"" OBJECT_DEPENDS "${loader_bitcode}")
