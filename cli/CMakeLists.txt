include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.11)

# All of the command but main, which the manual's generator shares.
add_library(memprof_cli STATIC
  command.c folder.c output.c print_data.c print_table.c reader.c rows.c select.c tree.c
  commands/report.c
  views/code.c views/data.c views/locality.c views/loops.c views/reuse.c views/run.c views/views.c)
target_link_libraries(memprof_cli
  PUBLIC PkgConfig::jansson
  PRIVATE memprof_report memprof_settings memprof_support)

add_executable(memprof_command main.c)
set_target_properties(memprof_command PROPERTIES OUTPUT_NAME memprof)
target_link_libraries(memprof_command PRIVATE memprof_cli)
