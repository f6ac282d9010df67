file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(memprof_report OBJECT ${sources})
