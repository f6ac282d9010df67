/* Switching a thread's collection on and off, at exactly the block that was asked for. */
#ifndef RUNTIME_THREADS_MODE_H
#define RUNTIME_THREADS_MODE_H

#include "runtime/model/thread.h"

/* Code that is about to run; the thread's clock is that of its start. */
struct arrival {
  struct frame *frame;
  uint32_t block;
};

/* Has the deadline come soon. Safe from any thread, and from a signal handler. */
void thread_interrupt(struct thread *thread);

/* The rest is for tasks of the thread itself. */

void thread_set_mode(struct thread *thread, enum mode mode);
/* Instructions run in any mode, before the current block. */
uint64_t thread_instructions(const struct thread *thread);
/* The deadline comes before the first block that starts at or after this many instructions;
 * UINT64_MAX for never. */
void thread_set_deadline(struct thread *thread, uint64_t instructions);
/* Forgets a locked thread's counts. It need not be the calling one. */
void thread_reset(struct thread *thread);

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
