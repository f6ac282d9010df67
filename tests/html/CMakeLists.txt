# The HTML report in a real browser. Debian's Selenium is installed for the system's Python.
find_program(MEMPROF_CHROMIUM NAMES chromium chromium-browser)
find_program(MEMPROF_CHROMEDRIVER chromedriver)
find_program(MEMPROF_BROWSER_PYTHON python3 HINTS /usr/bin DOC "A Python that has Selenium")

set(environment "BIN=${PROJECT_BINARY_DIR}/bin" "CHROMIUM=${MEMPROF_CHROMIUM}"
                "CHROMEDRIVER=${MEMPROF_CHROMEDRIVER}")
foreach(name browser faults)
  add_test(NAME html.${name}
           COMMAND "${MEMPROF_BROWSER_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py")
  set_tests_properties(html.${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300)
  if(NOT MEMPROF_CHROMIUM OR NOT MEMPROF_CHROMEDRIVER)
    message(STATUS "Chromium or its driver is missing, so the test html.${name} is disabled")
    set_tests_properties(html.${name} PROPERTIES DISABLED ON)
  endif()
endforeach()
