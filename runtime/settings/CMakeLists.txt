add_library(memprof_settings OBJECT settings.h)
set_target_properties(memprof_settings PROPERTIES LINKER_LANGUAGE C)
