# The installed tree, and the packages that describe it. Its parts find each other by relative
# paths, so bin, lib and include keep those names everywhere, as in the build tree.
include(CMakePackageConfigHelpers)
set(cmake_package "${PROJECT_BINARY_DIR}/lib/cmake/memprof")
set(pkg_config "${PROJECT_BINARY_DIR}/lib/pkgconfig")
configure_file(cmake/memprof-config.cmake.in "${cmake_package}/memprof-config.cmake" @ONLY)
write_basic_package_version_file("${cmake_package}/memprof-config-version.cmake"
                                 COMPATIBILITY SameMajorVersion)
configure_file(cmake/memprof.pc.in "${pkg_config}/memprof.pc" @ONLY)

install(TARGETS memprof-cc memprof-c++ DESTINATION bin)
install(TARGETS memprof_shared memprof_static DESTINATION lib)
install(FILES include/memprof/memprof.h DESTINATION include/memprof)
install(DIRECTORY "${cmake_package}" DESTINATION lib/cmake)
install(DIRECTORY "${pkg_config}" DESTINATION lib)
install(DIRECTORY docs DESTINATION share/doc/memprof)
install(FILES LICENSE DESTINATION share/doc/memprof RENAME copyright)

if(NOT top_level)
  # Ninja compiles a target while the libraries that it depends on are still being built, but it
  # waits for a custom target.
  add_custom_target(memprof_libraries)
  add_dependencies(memprof_libraries memprof_pass memprof_shared memprof_static)
  include("${cmake_package}/memprof-config.cmake")
  return()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The memprof project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Plugins for LLVM ${llvms_in_words} and a runtime that report a program's cache misses,
footprint and loop dependences, and the data and source lines that cause them.")
include(CPack)
