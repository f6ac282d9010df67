set(sources
  support/Language.cpp support/Library.cpp support/RustSymbols.cpp support/SourceNames.cpp
  support/VariableNames.cpp
  flang/Columns.cpp flang/DerivedTypes.cpp flang/Designators.cpp flang/Marks.cpp flang/Statements.cpp
  flang/Symbols.cpp
  plan/LoopPositions.cpp plan/Plan.cpp plan/Sites.cpp
  x86/Intrinsics.cpp x86/Probes.cpp
  prepare/Exclusions.cpp prepare/IndirectAllocators.cpp prepare/Iterators.cpp
  prepare/RustRuntime.cpp prepare/SourceView.cpp
  survey/Accesses.cpp survey/Hints.cpp survey/StackAllocations.cpp survey/Survey.cpp
  describe/BlockFlow.cpp describe/OutlinedNames.cpp describe/Receivers.cpp describe/Storage.cpp
  describe/WrittenMembers.cpp describe/AccessPaths.cpp describe/CompiledCopy.cpp describe/DataNames.cpp describe/Globals.cpp
  describe/HeapBlockNames.cpp describe/MachineCode.cpp describe/MachineFlow.cpp describe/MachineGraph.cpp
  describe/OwnerFlow.cpp describe/PointerChasing.cpp
  describe/FortranData.cpp
  describe/Accumulators.cpp describe/NestParts.cpp describe/Nests.cpp describe/NestTerms.cpp
  loops/Addresses.cpp loops/Clauses.cpp loops/Heading.cpp loops/LoopAccesses.cpp
  loops/LoopControl.cpp loops/LoopFacts.cpp loops/LoopMemory.cpp loops/Mentions.cpp
  loops/Origins.cpp loops/Positions.cpp loops/Reductions.cpp loops/WorkSharing.cpp
  loops/DoLoops.cpp loops/WrittenCode.cpp
  copies/Entries.cpp copies/LoopTables.cpp copies/SourceLoops.cpp copies/Survivors.cpp
  copies/Witnesses.cpp
  rewrite/Linkage.cpp rewrite/PackedTables.cpp rewrite/Redirects.cpp
  rewrite/Rewrite.cpp rewrite/Streams.cpp
  rewrite/Synchronisation.cpp
  Plugin.cpp)

# Makes memprof-LLVM.so. LLVM's symbols come from the compiler that loads it.
function(add_plugin llvm)
  set(loader_bitcode "${CMAKE_CURRENT_BINARY_DIR}/loader-${llvm}.bc")
  add_custom_command(
    OUTPUT "${loader_bitcode}"
    COMMAND "${llvm_${llvm}_clang}" -std=gnu11 -D_GNU_SOURCE -Os -fPIC -fno-stack-protector
            -Wall -Wextra $<$<BOOL:${MEMPROF_WERROR}>:-Werror> "-I${PROJECT_SOURCE_DIR}/include"
            "-I${PROJECT_SOURCE_DIR}" -emit-llvm -c
            "${CMAKE_CURRENT_SOURCE_DIR}/rewrite/loader.c" -o "${loader_bitcode}"
    DEPENDS rewrite/loader.c x86/unattached.h "${PROJECT_SOURCE_DIR}/include/memprof/contract.h"
            "${PROJECT_SOURCE_DIR}/include/memprof/nests.h"
    COMMAND_EXPAND_LISTS VERBATIM)

  set(plugin memprof_pass_${llvm})
  add_library(${plugin} MODULE ${sources} $<TARGET_OBJECTS:memprof_languages>)
  target_sources(memprof_loaders PRIVATE "${loader_bitcode}")
  add_dependencies(${plugin} memprof_loaders)
  set_target_properties(${plugin} PROPERTIES
    PREFIX "" OUTPUT_NAME memprof-${llvm} CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    UNITY_BUILD ${MEMPROF_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(${plugin} SYSTEM PRIVATE ${llvm_${llvm}_headers})
  # Full debug information for LLVM's headers would double the time that the build takes.
  target_compile_options(${plugin} PRIVATE -fno-rtti -fno-exceptions -O1 -g1)
  set_property(TARGET ${plugin} PROPERTY LOADER_BITCODE "${loader_bitcode}")
  set_property(SOURCE rewrite/Linkage.cpp APPEND PROPERTY OBJECT_DEPENDS "${loader_bitcode}")
  add_dependencies(memprof_pass ${plugin})
  install(TARGETS ${plugin} DESTINATION lib)
endfunction()

add_custom_target(memprof_loaders)
add_custom_target(memprof_pass)
set_source_files_properties(rewrite/Linkage.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS "MPROF_LOADER_BITCODE=\"$<TARGET_PROPERTY:LOADER_BITCODE>\"")
foreach(llvm IN LISTS MEMPROF_LLVMS)
  add_plugin(${llvm})
endforeach()

set(default_plugin "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/memprof.so")
file(MAKE_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
file(CREATE_LINK memprof-${LLVM_VERSION_MAJOR}.so "${default_plugin}" SYMBOLIC)
install(FILES "${default_plugin}" DESTINATION lib)
