/* Writes the results once, however the run ends. All of this is safe in a signal handler. */
#ifndef RUNTIME_PROCESS_ENDING_H
#define RUNTIME_PROCESS_ENDING_H

#include "runtime/process/results.h"

void ending_start(void);
void ending_forked(void);

void end_run(struct outcome outcome);
/* Before _exit. */
void end_run_by_exit(int status);

/* Around a call that ends the run if it succeeds, such as exec. */
void ending_expect(const char *how);
void ending_cancel(void);

/* The calling thread, started if need be whatever the memory limit; NULL if that fails. */
struct thread *ending_thread(void);

#endif
