/* How far the run has come: its instructions in any mode, and the line of MEMPROF_PROGRESS. Each
 * function that takes a thread is for a task of that thread. */
#ifndef RUNTIME_CONTROL_PROGRESS_H
#define RUNTIME_CONTROL_PROGRESS_H

#include "runtime/model/thread.h"

/* Again in a forked child, whose run starts there. */
void progress_start(void);
void progress_end_thread(struct thread *thread);
/* Of all threads, living or ended. Exact if they are stopped. */
uint64_t progress_instructions(void);

/* The instruction count at which the thread should next call progress_show, or UINT64_MAX. */
uint64_t progress_deadline(const struct thread *thread);
void progress_show(const struct thread *thread);
void progress_erase(void);

#endif
