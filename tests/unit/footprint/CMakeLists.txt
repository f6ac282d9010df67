memprof_unit_test(marks SOURCES marks_test.c
                  PRODUCT runtime/footprint/marks.c support/memory.c support/shadow.c)
