add_library(memprof_wrapper OBJECT arguments.c ccache.c compiler.c driver.c words.c)
set(built_for "")
foreach(llvm IN LISTS MEMPROF_LLVMS)
  string(APPEND built_for "{${llvm},\"${llvm_${llvm}_tools}\"},")
endforeach()
target_compile_definitions(memprof_wrapper PRIVATE "BUILT_FOR=${built_for}"
  PUBLIC OLDEST_LLVM=${oldest_llvm} NEWEST_LLVM=${newest_llvm})

add_executable(memprof-cc main.c)
target_compile_definitions(memprof-cc PRIVATE DRIVER_MODE="gcc")
add_executable(memprof-c++ main.c)
target_compile_definitions(memprof-c++ PRIVATE DRIVER_MODE="g++")

target_link_libraries(memprof-cc PRIVATE memprof_wrapper)
target_link_libraries(memprof-c++ PRIVATE memprof_wrapper)

add_executable(memprof-fc flang.c)
target_link_libraries(memprof-fc PRIVATE memprof_wrapper)
install(TARGETS memprof-fc DESTINATION bin)

add_executable(memprof-rustc rustc.c rustc_job.c)
target_link_libraries(memprof-rustc PRIVATE memprof_wrapper)
add_library(memprof_dormant OBJECT dormant.c)
add_dependencies(memprof-rustc memprof_dormant)
set(dormant "${PROJECT_BINARY_DIR}/lib/memprof/dormant.o")
add_custom_command(TARGET memprof-rustc POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_OBJECTS:memprof_dormant> "${dormant}")
install(FILES "${dormant}" DESTINATION lib/memprof)
install(TARGETS memprof-rustc DESTINATION bin)

configure_file(no_direct_mode.h "${PROJECT_BINARY_DIR}/lib/memprof/no_direct_mode.h" COPYONLY)
install(FILES no_direct_mode.h DESTINATION lib/memprof)

# The wrappers look for ../lib and ../include, so the build tree has the installed tree's shape.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include/memprof" "${PROJECT_BINARY_DIR}/include/memprof"
     SYMBOLIC)
