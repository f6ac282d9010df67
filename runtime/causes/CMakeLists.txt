target_sources(memprof_runtime PRIVATE causes.c lines.c rows.c)
