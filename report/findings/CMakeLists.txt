target_sources(memprof_report PRIVATE findings.c)
