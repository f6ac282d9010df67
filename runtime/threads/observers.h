/* What the layers above want to be told of each thread. All are called in a task of the thread. */
#ifndef RUNTIME_THREADS_OBSERVERS_H
#define RUNTIME_THREADS_OBSERVERS_H

#include "runtime/model/thread.h"

/* Set once, before any thread starts. */
extern struct thread_observers {
  void (*starting)(struct thread *thread);
  /* Returns the mode to begin in. It may set a deadline. */
  enum mode (*first_mode)(struct thread *thread);
  /* The thread's probes need the hooks that suit thread->mode. */
  void (*switched)(struct thread *thread);
  /* These two are only for functions that are FUNCTION_WATCHED. */
  void (*entered)(struct thread *thread, const struct function *function);
  void (*left)(struct thread *thread, const struct function *function);
  /* The deadline has come, and is cleared, or the thread was interrupted. `address` is that of the
   * code about to run. */
  void (*deadline_came)(struct thread *thread, uintptr_t address);
  void (*ended)(struct thread *thread);
  /* In a forked child, of its one thread. */
  void (*forked)(struct thread *thread);
} thread_observers;

#endif
