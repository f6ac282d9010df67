# The HTML report in a real browser. Debian's Selenium is installed for the system's Python.
find_program(MEMPROF_CHROMIUM NAMES chromium chromium-browser)
find_program(MEMPROF_CHROMEDRIVER chromedriver)
find_program(MEMPROF_BROWSER_PYTHON python3 HINTS /usr/bin DOC "A Python that has Selenium")

add_test(NAME html.browser
         COMMAND "${MEMPROF_BROWSER_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/browser_test.py")
set(environment "BIN=${PROJECT_BINARY_DIR}/bin" "CHROMIUM=${MEMPROF_CHROMIUM}"
                "CHROMEDRIVER=${MEMPROF_CHROMEDRIVER}")
set_tests_properties(html.browser PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300)
if(NOT MEMPROF_CHROMIUM OR NOT MEMPROF_CHROMEDRIVER)
  message(STATUS "Chromium or its driver is missing, so the test html.browser is disabled")
  set_tests_properties(html.browser PROPERTIES DISABLED ON)
endif()
