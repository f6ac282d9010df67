target_sources(memprof_runtime PRIVATE
  analyses.c attach.c builds.c collect.c context.c cook.c frames.c gate.c mode.c program.c rows.c
  thread.c tracker.c trampolines.S)
target_sources(memprof_lean PRIVATE
  code.c forks.c hooks.c losses.c quick_hooks.c sites.c streams.c task.c windows.c)
