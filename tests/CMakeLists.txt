# Every test runs under ctest. A new area is a new folder: unit/AREA with a CMakeLists.txt that
# calls memprof_unit_test, or lit/AREA with sources that carry RUN lines.
add_subdirectory(html)
add_subdirectory(lit)
if(NOT MEMPROF_UNIT_TESTS)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# Sets a variable to the sources of some targets, as paths from the repository's root.
function(memprof_sources_of variable)
  set(paths)
  foreach(target IN LISTS ARGN)
    get_target_property(folder ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}")
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
      list(APPEND paths "${source}")
    endforeach()
  endforeach()
  set(${variable} ${paths} PARENT_SCOPE)
endfunction()

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
set(test_flags ${sanitizers} -O1 -UNDEBUG -DMEMPROF_CHECKS -fno-omit-frame-pointer)

# The layers below the runtime, which every unit test may use.
memprof_sources_of(lower_layers memprof_arch memprof_support memprof_settings memprof_profile
                   memprof_simulator memprof_report)
list(TRANSFORM lower_layers PREPEND "${PROJECT_SOURCE_DIR}/")
add_library(sanitized_layers STATIC ${lower_layers})
target_compile_options(sanitized_layers PRIVATE ${test_flags})
# Or clang-tidy would read each of these files twice.
set_target_properties(sanitized_layers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# memprof_unit_test(NAME SOURCES file... [PRODUCT file...] [LIBRARIES library...])
#
# A cmocka program, test_NAME, that ctest knows as unit.NAME. SOURCES are relative to the calling
# folder and PRODUCT, the files of the runtime that it tests, to the repository's root. All are
# compiled under ASan and UBSan.
function(memprof_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PRODUCT;LIBRARIES")
  list(TRANSFORM arg_PRODUCT PREPEND "${PROJECT_SOURCE_DIR}/")

  add_executable(test_${name} ${arg_SOURCES} ${arg_PRODUCT})
  target_compile_options(test_${name} PRIVATE ${test_flags})
  target_link_options(test_${name} PRIVATE ${sanitizers})
  target_link_libraries(test_${name} PRIVATE sanitized_layers PkgConfig::cmocka ${arg_LIBRARIES})
  set_target_properties(test_${name} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME unit.${name} COMMAND test_${name})
  set_tests_properties(unit.${name} PROPERTIES LABELS unit TIMEOUT 300)
endfunction()

file(GLOB areas CONFIGURE_DEPENDS fuzz/CMakeLists.txt unit/*/CMakeLists.txt)
foreach(area IN LISTS areas)
  cmake_path(GET area PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
