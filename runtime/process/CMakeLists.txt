target_sources(memprof_runtime PRIVATE
  bare_calls.c deferral.c ending.c exec.c files.c folder.c leftovers.c naming.c owner.c process.c
  redirects.c results.c signals.c stacks.c syscall.S)
target_sources(memprof_interposers PRIVATE interposers.c)
