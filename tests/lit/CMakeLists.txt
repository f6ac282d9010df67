# One ctest test, lit.AREA, for each folder here. lit and FileCheck are those of the plugin's LLVM.
find_program(MEMPROF_LIT NAMES lit lit.py REQUIRED NO_DEFAULT_PATH
             PATHS "${LLVM_TOOLS_BINARY_DIR}" "${LLVM_INSTALL_PREFIX}/build/utils/lit"
             DOC "LLVM's test driver, from llvm-${LLVM_VERSION_MAJOR}-tools")
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# Debian installs one libomp at a time, under the LLVM that it came with. It serves the others too.
file(GLOB openmp "${LLVM_INSTALL_PREFIX}/../llvm-*/lib/libomp.so"
                 "${LLVM_INSTALL_PREFIX}/../llvm-*/lib/clang/*/include/omp.h")
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/libomp")
foreach(path IN LISTS openmp)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK "${path}" "${CMAKE_CURRENT_BINARY_DIR}/libomp/${name}" SYMBOLIC)
endforeach()

# A short way to run a few tests: build/tests/run-lit AREA[/FILE]...
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/tests/run-lit" @ONLY CONTENT [[#!/bin/sh
cd "@CMAKE_CURRENT_BINARY_DIR@" && exec python3 "@MEMPROF_LIT@" -sv "$@"
]])
file(CHMOD "${PROJECT_BINARY_DIR}/tests/run-lit" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)

file(GLOB areas CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" [a-z]*)
foreach(area IN LISTS areas)
  if(IS_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/${area}")
    add_test(NAME lit.${area} COMMAND "${PROJECT_BINARY_DIR}/tests/run-lit" -j2 ${area})
    set_tests_properties(lit.${area} PROPERTIES LABELS lit TIMEOUT 900)
  endif()
endforeach()
