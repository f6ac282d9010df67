/* Entering and leaving the runtime: the core's side of thread_run. */
#ifndef RUNTIME_CORE_TASK_H
#define RUNTIME_CORE_TASK_H

#include "runtime/core/thread.h"

enum { TASK_STACK_SIZE = 256 << 10 };

/* The only word of static TLS that instrumented code needs. Until its thread has started it points
 * at `unstarted_thread`, which is always busy and whose slot matches no function. */
extern _Thread_local struct thread *current_thread __attribute__((tls_model("initial-exec")));
extern struct thread unstarted_thread;
extern bool has_avx;

/* In trampolines.S. */
void run_isolated(struct thread *thread, void *argument, task_function *task, char *stack);

/* Returns the previous mask, for set_signal_mask. Neither touches errno or a vector register. */
uint64_t set_signal_mask(uint64_t mask);
static inline uint64_t block_signals(void) { return set_signal_mask(UINT64_MAX); }

/* Does what was put off while the thread was busy. */
void thread_finish_leaving(struct thread *thread);

/* Returns whether thread_finish_leaving must follow. */
static inline bool thread_begin_leaving(struct thread *thread) {
  /* One instruction, so that a signal handler finds the thread either busy or not. */
  bool is_pending;
  __asm__ volatile("subl %2, %0" : "+m"(thread->busy), "=@ccnz"(is_pending) : "i"(BUSY) : "memory");
  return is_pending;
}

static inline void thread_leave(struct thread *thread) {
  if (thread_begin_leaving(thread))
    thread_finish_leaving(thread);
}

/* The compiler must not move other work out from behind the flag. */
static inline void thread_enter(struct thread *thread) {
  thread->busy = BUSY;
  atomic_signal_fence(memory_order_seq_cst);
}

#endif
