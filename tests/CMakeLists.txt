# Every test runs under ctest. A new area is a new folder: unit/AREA with a CMakeLists.txt that
# calls memprof_unit_test, or lit/AREA with sources that carry RUN lines.
find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# memprof_unit_test(NAME SOURCES file... [PRODUCT file...] [LIBRARIES library...])
#
# A cmocka program, test_NAME, that ctest knows as unit.NAME. SOURCES are relative to the calling
# folder and PRODUCT to the repository's root; both are compiled under ASan and UBSan.
function(memprof_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PRODUCT;LIBRARIES")
  list(TRANSFORM arg_PRODUCT PREPEND "${PROJECT_SOURCE_DIR}/")
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)

  add_executable(test_${name} ${arg_SOURCES} ${arg_PRODUCT})
  target_compile_options(test_${name} PRIVATE ${sanitizers} -O1 -UNDEBUG -fno-omit-frame-pointer)
  target_link_options(test_${name} PRIVATE ${sanitizers})
  target_link_libraries(test_${name} PRIVATE PkgConfig::cmocka ${arg_LIBRARIES})
  set_target_properties(test_${name} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME unit.${name} COMMAND test_${name})
  set_tests_properties(unit.${name} PROPERTIES LABELS unit TIMEOUT 300)
endfunction()

file(GLOB areas CONFIGURE_DEPENDS */CMakeLists.txt unit/*/CMakeLists.txt)
foreach(area IN LISTS areas)
  cmake_path(GET area PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
