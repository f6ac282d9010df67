cmake_minimum_required(VERSION 3.20)
project(memprof VERSION 0.3.0 LANGUAGES C CXX ASM
        DESCRIPTION "A memory profiler for C, C++, Fortran and Rust")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Options)
include(MatchingLLVM)

add_subdirectory(arch/x86_64)
add_subdirectory(support)
add_subdirectory(settings)
add_subdirectory(profile)
add_subdirectory(simulator)
add_subdirectory(report)
add_subdirectory(runtime)
add_subdirectory(pass)
add_subdirectory(cli)
add_subdirectory(wrappers)
include(Packaging)

if(MEMPROF_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
