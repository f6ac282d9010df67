add_library(memprof_support OBJECT map.c memory.c ranges.c runs.c shadow.c sort.c text.c)
