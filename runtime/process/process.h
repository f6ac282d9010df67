/* The life of the process: its start, its forks and its threads' signal state. */
#ifndef RUNTIME_PROCESS_PROCESS_H
#define RUNTIME_PROCESS_PROCESS_H

#include "runtime/model/own_process.h"
#include "runtime/model/task.h"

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
  bool in_creation; /* of a thread whose stack has been enlarged already */
};

/* Prepares the output and arranges for the profile to be written however the run ends. False,
 * with one line in `messages`, if the program should not start. */
bool process_start(struct text *messages);
void process_start_thread(struct thread *thread);
void process_end_thread(struct thread *thread);

/* The functions of redirects.def, as instrumented code is to call them. */
extern void *const process_redirects[];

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
