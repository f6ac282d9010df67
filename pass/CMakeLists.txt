file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.cpp *.cpp)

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
            "${PROJECT_SOURCE_DIR}/include/memprof/tables.h"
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
