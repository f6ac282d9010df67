include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.11)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET GLOBAL zlib)

# All of the command but main, which the manual's generator shares.
add_library(memprof_cli STATIC
  command.c compare.c folder.c launch.c match.c outline.c output.c print_data.c print_table.c
  protobuf.c reader.c rows.c select.c source.c stacks.c tree.c
  commands/annotate.c commands/commands.c commands/cpu.c commands/diff.c commands/dot.c
  commands/export.c commands/html.c commands/merge.c commands/pprof.c commands/report.c
  commands/run.c
  views/code.c views/data.c views/findings.c views/heap.c
  views/locality.c views/loops.c views/reuse.c views/run.c views/views.c)
target_link_libraries(memprof_cli
  PUBLIC PkgConfig::jansson
  PRIVATE PkgConfig::zlib
  PRIVATE memprof_report memprof_profile memprof_simulator memprof_settings memprof_support memprof_arch)
add_subdirectory(html)

add_executable(memprof_command commands/main.c)
set_target_properties(memprof_command PROPERTIES OUTPUT_NAME memprof)
target_link_libraries(memprof_command PRIVATE memprof_cli)

add_executable(memprof_manual commands/manual.c)
set_target_properties(memprof_manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(memprof_manual PRIVATE memprof_cli)
set(pages "${PROJECT_BINARY_DIR}/share/man/man1")
file(MAKE_DIRECTORY "${pages}")
add_custom_command(TARGET memprof_manual POST_BUILD COMMAND memprof_manual WORKING_DIRECTORY "${pages}")

install(TARGETS memprof_command DESTINATION bin)
install(DIRECTORY "${pages}" DESTINATION "${CMAKE_INSTALL_MANDIR}")
install(FILES completion.bash RENAME memprof
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
