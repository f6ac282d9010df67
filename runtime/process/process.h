/* What the files of the process layer share. */
#ifndef RUNTIME_PROCESS_PROCESS_H
#define RUNTIME_PROCESS_PROCESS_H

#include "runtime/core/thread.h"

#include <signal.h>

/* What thread.process points at, unless memory ran out. */
struct thread_process {
  _Atomic uint64_t deferred_signals; /* blocked until the thread leaves the runtime */
  siginfo_t overtaken;               /* see deferral.c */
  char *signal_stack;                /* ours, for when the thread's own stack overflows */
  struct fiber_stack {
    const void *bottom;
    size_t size;
  } fiber, next_fiber;
  uint64_t resized_from; /* the size of the block that realloc was given */
  bool in_creation;      /* of a thread whose stack has been enlarged already */
  bool in_allocator;     /* an interposed one, whose own allocations are not the program's */
};

/* False before start-up, and in a child that fork's handlers did not see: one of vfork or of
 * inline assembly. Such a child may share our memory, so it must leave the process's state alone.
 */
bool process_is_ours(void);

/* Fork's handlers. If calls of them nest, only the first before and the first after act. */
void process_before_fork(void);
void process_after_fork_in_parent(void);
void process_after_fork_in_child(void);

/* What a child of clone runs, if it has memory of its own. The argument is a struct clone_start. */
int process_run_clone(void *start);
struct clone_start {
  int (*function)(void *argument);
  void *argument;
};

#endif
