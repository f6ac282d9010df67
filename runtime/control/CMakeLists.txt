target_sources(memprof_runtime PRIVATE api.c chains.c clock.c control.c journal.c plan.c progress.c
                                       walkers.c warnings.c)
