# Settings that every part of the project shares.
string(COMPARE EQUAL "${PROJECT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" top_level)
option(MEMPROF_WERROR "Treat warnings as errors" OFF)
option(MEMPROF_CHECKS "Test the invariants that DEBUG_CHECK states, at some cost in speed" OFF)
option(MEMPROF_TESTS "Build the tests" OFF)
option(MEMPROF_UNIT_TESTS "With MEMPROF_TESTS, also build the unit tests and the fuzzers" ON)
option(MEMPROF_UNITY "Compile the pass as one unit, so that LLVM's headers are read once" ON)

if(top_level AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
elseif(NOT top_level)
  # Whatever the project that includes us chose, it does not want a slow profiler.
  add_compile_options(-O2)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

include_directories("${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include")
add_compile_definitions(_GNU_SOURCE MEMPROF_VERSION="${PROJECT_VERSION}"
                        $<$<BOOL:${MEMPROF_CHECKS}>:MEMPROF_CHECKS>)
add_compile_options(-Wall -Wextra $<$<BOOL:${MEMPROF_WERROR}>:-Werror>)
