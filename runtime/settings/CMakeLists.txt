add_library(memprof_settings OBJECT cpuid.c geometry.c host.c names.c settings.c slice.c)
