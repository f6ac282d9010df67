/* Start-up and fork. */
#include "runtime/process/process.h"

#include "arch/x86_64/system_call.h"
#include "runtime/events/analysis.h"
#include "runtime/model/forks.h"
#include "runtime/output/files.h"
#include "runtime/output/folder.h"
#include "runtime/output/output.h"
#include "runtime/process/ending.h"
#include "runtime/process/family.h"
#include "runtime/process/interposers.h"
#include "runtime/process/results.h"
#include "runtime/process/signals.h"
#include "runtime/process/stacks.h"
#include "runtime/process/watchdog.h"
#include "runtime/threads/threads.h"

#include <pthread.h>

/* Held, with signals blocked, from before a fork until after it. */
static struct lock fork_turn;
static struct thread *_Atomic forking;
static uint64_t mask_before_fork;

void process_before_fork(void) {
  struct thread *thread = process_is_ours() ? ending_thread() : NULL;
  if (!thread || thread->busy || thread == forking)
    return;
  uint64_t mask = block_signals();
  lock_acquire(&fork_turn);
  mask_before_fork = mask;
  forking = thread;
  family_expect_child();
  fork_begin();
  threads_await_tasks();
}

static bool is_forking(void) { return forking && forking == thread_current(); }

/* Returns the signal mask to restore. */
static uint64_t end_turn(void) {
  uint64_t mask = mask_before_fork;
  fork_end();
  forking = NULL;
  lock_release(&fork_turn);
  return mask;
}

void process_after_fork_in_parent(void) {
  if (is_forking())
    set_signal_mask(end_turn());
}

static void start_child(struct thread *thread, void *unused) {
  (void)unused;
  process_adopt();
  folder_forked();
  results_forked();
  ending_forked();
  signals_forked();
  watchdog_forked();
  threads_forked(thread);
}

void process_after_fork_in_child(void) {
  if (!is_forking())
    return;
  uint64_t mask = end_turn();
  if (threads_were_in_tasks()) {
    threads_abandon();
    output_print("memprof: a forked child runs unprofiled: fork had to wait for another thread\n");
  } else {
    thread_run(thread_current(), start_child, NULL);
  }
  set_signal_mask(mask);
}

int process_run_clone(void *start) {
  const struct clone_start *program = start;
  process_after_fork_in_child();
  int status = program->function(program->argument);
  end_run_by_exit(status);
  return status;
}

/* The static runtime has no interposers. */
__attribute__((weak)) void interposers_take_effect(void) {}

bool process_start(struct text *messages) {
  if (!settings.analyses)
    return true;
  files_start();
  if (!folder_start(settings.out, messages))
    return false;
  process_adopt();
  pthread_atfork(process_before_fork, process_after_fork_in_parent, process_after_fork_in_child);
  family_start();
  results_start();
  ending_start();
  signals_start();
  interposers_take_effect();
  return true;
}

void process_start_thread(struct thread *thread) {
  if (!thread->process)
    thread->process = arena_allocate(&thread->arena, sizeof(struct thread_process));
  if (!thread->process)
    return;
  *(struct thread_process *)thread->process = (struct thread_process){0};
  stacks_start_thread(thread);
}

void process_end_thread(struct thread *thread) {
  if (thread->process)
    stacks_end_thread(thread);
}
