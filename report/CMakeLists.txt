add_library(memprof_report OBJECT callgrind.c figures.c footprint.c json.c layout.c profile.c
                                  queries.c schema.c summary.c summary_costs.c summary_loops.c summary_run.c)
add_subdirectory(findings)
