# The page's files are compiled into the command, so an installed memprof needs none of them.
set(page "${CMAKE_CURRENT_SOURCE_DIR}/page")
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE "${page}" page/*.js)
set(styles styles/theme.css styles/layout.css styles/widgets.css styles/figures.css)
set(inputs page.html.in ${styles} ${modules})
list(TRANSFORM inputs PREPEND "${page}/")

add_custom_command(
  OUTPUT page_code.c
  COMMAND "${CMAKE_COMMAND}" "-DSTYLES=${styles}" "-DMODULES=${modules}"
          "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/page_code.c"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake"
  DEPENDS Embed.cmake ${inputs}
  WORKING_DIRECTORY "${page}"
  VERBATIM)
add_library(memprof_page STATIC page_code.c)

target_sources(memprof_cli PRIVATE excerpt.c page.c)
target_link_libraries(memprof_cli PRIVATE memprof_page)
