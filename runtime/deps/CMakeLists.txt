target_sources(memprof_runtime PRIVATE
  access.c cells.c chosen.c clauses.c deps.c hazards.c inquiry.c lifetimes.c links.c naming.c nest.c numbers.c
  records.c rows.c streams.c tables.c verdicts.c)
