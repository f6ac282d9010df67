/* Collects the profile and writes its files. */
#ifndef RUNTIME_PROCESS_RESULTS_H
#define RUNTIME_PROCESS_RESULTS_H

#include "runtime/core/thread.h"

enum { NO_STATUS = -1 };

/* How a run ends, or is about to. */
struct outcome {
  const char *how; /* with the status, the fact "ended" */
  int status;
  bool is_certain; /* if not, the run may go on and write its results again */
  bool is_instant; /* the process dies at once, so the other threads stay stopped */
  bool is_silent;
};

void results_start(void);
void results_forked(void);

/* A task, whose argument is a struct outcome. */
void results_write(struct thread *thread, void *argument);

/* Makes room for the results, even in a process that has used up its address space. */
void results_release_reserve(void);

#endif
