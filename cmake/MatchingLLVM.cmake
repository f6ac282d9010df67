# A plugin loads only into the LLVM that it was built for, so ask the user's clang which that is.
# Sets MEMPROF_CLANG, MEMPROF_CLANGXX, and what LLVM's own package sets.
if(CMAKE_C_COMPILER_ID STREQUAL "Clang" AND NOT MEMPROF_CLANG)
  set(MEMPROF_CLANG "${CMAKE_C_COMPILER}" CACHE FILEPATH "The clang that the plugin is for")
endif()
find_program(MEMPROF_CLANG clang REQUIRED DOC "The clang that the plugin is for")
file(REAL_PATH "${MEMPROF_CLANG}" real_clang)
cmake_path(GET real_clang PARENT_PATH llvm_bin)
cmake_path(GET llvm_bin PARENT_PATH llvm_prefix)
set(MEMPROF_CLANGXX "${llvm_bin}/clang++")

execute_process(COMMAND "${MEMPROF_CLANG}" -dumpversion OUTPUT_VARIABLE clang_version
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "^([0-9]+)\\.[0-9]+" clang_release "${clang_version}")
set(clang_major "${CMAKE_MATCH_1}")

find_package(LLVM ${clang_release} CONFIG QUIET HINTS "${llvm_prefix}")
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "${MEMPROF_CLANG} is version ${clang_version}, but the headers of that LLVM "
                      "are missing. On Debian and Ubuntu, install llvm-${clang_major}-dev.")
endif()
