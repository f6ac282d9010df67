add_library(memprof_settings OBJECT geometry.c host.c names.c settings.c slice.c)
