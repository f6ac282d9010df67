memprof_unit_test(marks SOURCES marks_test.c PRODUCT runtime/analyses/footprint/marks.c)
