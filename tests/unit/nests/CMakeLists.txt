memprof_unit_test(legality SOURCES legality_test.c)
