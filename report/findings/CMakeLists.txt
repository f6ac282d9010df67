target_sources(memprof_report PRIVATE advice.c findings.c phrases.c rules.c suspects.c)
