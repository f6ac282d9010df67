set(support support/map.c support/memory.c support/sort.c support/text.c)
memprof_unit_test(profile SOURCES profile_test.c PRODUCT ${support} report/profile.c report/schema.c)
memprof_unit_test(wording SOURCES wording_test.c PRODUCT ${support} report/figures.c report/layout.c)
memprof_unit_test(sort SOURCES sort_test.c PRODUCT support/sort.c)
