/* The core's side of switching collection: what hooks ask before a block or function counts. */
#ifndef RUNTIME_CORE_MODE_H
#define RUNTIME_CORE_MODE_H

#include "runtime/core/thread.h"

/* Code that is about to run; the thread's clock is that of its start. */
struct arrival {
  struct frame *frame;
  uint32_t block;
};

/* All are for tasks. */
void mode_start_thread(struct thread *thread);
/* Takes a struct arrival. Settles finished calls, alarms and MEMPROF_TOGGLE. */
void mode_arrive(struct thread *thread, void *arrival);
/* Likewise, and then tells control that a watched function is entered. */
void mode_enter(struct thread *thread, void *arrival);
/* Takes the frame of a watched function whose last block is running. */
void mode_expect_exit(struct thread *thread, void *frame);
/* Tells control of the calls that have ended if `running` is now running; of all if it is NULL. */
void mode_finish_exits(struct thread *thread, const struct frame *running);

#endif
