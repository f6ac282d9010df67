add_library(memprof_report OBJECT profile.h)
set_target_properties(memprof_report PROPERTIES LINKER_LANGUAGE C)
