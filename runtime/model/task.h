/* The two ways in which runtime code runs.
 *
 * Hook-safe code is what a hook runs first. It is on the program's stack with the program's vector
 * registers live, so it is compiled for general registers only and calls no library. It only ever
 * touches its own thread. For anything more it starts a task, which is ordinary C. */
#ifndef RUNTIME_MODEL_TASK_H
#define RUNTIME_MODEL_TASK_H

#include "arch/x86_64/registers.h"
#include "runtime/model/thread.h"
#include "support/check.h"

enum { TASK_STACK_SIZE = 256 << 10 };

/* Runs a task on the runtime's stack, with the thread locked and busy, and with the program's
 * vector registers, floating-point state and errno saved. The thread is the calling one. It may be
 * called from hook-safe code, from a task, or from plain C such as an interposer. */
typedef void task_function(struct thread *thread, void *argument);
void thread_run(struct thread *thread, task_function *task, void *argument);

static inline bool is_in_task(void) { return current_thread->locked_by_self; }

/* What a thread does once it has left the runtime, if that was asked for meanwhile. */
extern struct deferred_work {
  void (*deliver_signals)(struct thread *thread); /* for BUSY_SIGNAL_DEFERRED */
  void (*run_callbacks)(struct thread *thread);   /* for BUSY_CALLBACKS */
} deferred_work;

/* The compiler must not move other work out from behind the flag. */
static inline void thread_enter(struct thread *thread) {
  thread->busy = BUSY;
  atomic_signal_fence(memory_order_seq_cst);
}

/* Returns whether there is deferred work, for which thread_finish_leaving must follow. */
static inline bool thread_begin_leaving(struct thread *thread) {
  _Static_assert(BUSY == 1, "what a decrement takes away");
  DEBUG_CHECK(thread->busy & BUSY);
  return decrement_indivisibly(&thread->busy);
}

void thread_finish_leaving(struct thread *thread);

static inline void thread_leave(struct thread *thread) {
  if (thread_begin_leaving(thread))
    thread_finish_leaving(thread);
}

#endif
