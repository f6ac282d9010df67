/* Collects the profile and writes its files. */
#ifndef RUNTIME_PROCESS_RESULTS_H
#define RUNTIME_PROCESS_RESULTS_H

#include "runtime/model/thread.h"

/* The fact "ended" of a dump. */
#define STILL_RUNNING "still running"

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

/* For a task of `thread`, outside threads_stop: writes everything counted so far into the folder
 * dump.N, from 1, within the output folder. The label may be NULL. */
void process_dump(struct thread *thread, const char *label);

/* Makes room for the results, even in a process that has used up its address space. */
void results_release_reserve(void);

#endif
