add_library(memprof_profile OBJECT profile.c queries.c schema.c)
