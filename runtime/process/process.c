/* Start-up, fork, and the facts that describe the process. */
#include "runtime/process/process.h"

#include "runtime/core/analysis.h"
#include "runtime/core/forks.h"
#include "runtime/core/layers.h"
#include "runtime/library/heap.h"
#include "runtime/process/ending.h"
#include "runtime/process/files.h"
#include "runtime/process/folder.h"
#include "runtime/process/naming.h"
#include "runtime/process/output.h"
#include "runtime/process/results.h"
#include "runtime/process/signals.h"
#include "runtime/process/stacks.h"

#include <pthread.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static long our_pid;
static struct text command;

bool process_is_ours(void) { return syscall(SYS_getpid) == our_pid; }

/* As one would type it to a shell. */
static void add_argument(struct text *line, const char *argument) {
  static const char plain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
  if (text_size(line))
    text_add(line, " ");
  if (*argument && !argument[strspn(argument, plain)]) {
    text_add(line, argument);
    return;
  }
  text_add(line, "'");
  for (; *argument; argument++)
    if (*argument == '\'')
      text_add(line, "'\\''");
    else
      text_append(line, argument, 1);
  text_add(line, "'");
}

/* Held, with signals blocked, from before a fork until after it. */
static struct lock fork_turn;
static struct thread *_Atomic forking;
static uint64_t mask_before_fork;

void process_before_fork(void) {
  struct thread *thread = process_is_ours() ? ending_thread() : NULL;
  if (!thread || thread->busy || thread == forking)
    return;
  uint64_t mask = signals_block();
  lock_acquire(&fork_turn);
  mask_before_fork = mask;
  forking = thread;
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
    signals_restore(end_turn());
}

static void start_child(struct thread *thread, void *unused) {
  (void)unused;
  our_pid = syscall(SYS_getpid);
  locks_adopt();
  folder_forked();
  results_forked();
  ending_forked();
  signals_forked();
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
  signals_restore(mask);
}

int process_run_clone(void *start) {
  const struct clone_start *program = start;
  process_after_fork_in_child();
  int status = program->function(program->argument);
  end_run_by_exit(status);
  return status;
}

bool process_start(int argc, char **argv, struct text *messages) {
  if (!settings.analyses)
    return true;
  files_start();
  if (!folder_start(settings.out, messages))
    return false;
  /* A copy, because programs overwrite their arguments. */
  for (int index = 0; index < argc && argv[index]; index++)
    add_argument(&command, argv[index]);
  our_pid = syscall(SYS_getpid);
  locks_adopt();
  pthread_atfork(process_before_fork, process_after_fork_in_parent, process_after_fork_in_child);
  heap_start();
  results_start();
  ending_start();
  signals_start();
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

static void set_number(struct profile *profile, const char *name, long value) {
  profile_add_fact(profile, (struct fact_row){.name = profile_intern(profile, name),
                                              .value = profile_format(profile, "%ld", value)});
}

void process_collect(struct profile *profile) {
  profile_set_fact(profile, "command", text_string(&command));
  set_number(profile, "pid", our_pid);
  profile_set_fact(profile, "host", host_name());
  if (mpi_rank() != NO_RANK)
    set_number(profile, "rank", mpi_rank());
}
