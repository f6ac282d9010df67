target_sources(memprof_runtime PRIVATE
  deferral.c ending.c exec.c files.c folder.c leftovers.c naming.c owner.c process.c redirects.c
  results.c signals.c stacks.c)
target_sources(memprof_interposers PRIVATE interposers.c)
