/* Threads that end the run together take turns. One that is about to kill the process never gives
 * up its turn, so that no other can end it with a different status while the results are written.
 */
#include "runtime/process/ending.h"

#include "arch/x86_64/system_call.h"
#include "runtime/output/output.h"
#include "runtime/process/process.h"
#include "runtime/process/signals.h"
#include "runtime/threads/threads.h"

#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

/* Like on_exit, whose name a program may have taken: the C library passes the status too. */
int __cxa_atexit(void (*handler)(void *argument, int status), void *argument, void *library);

static struct lock turn;
static _Atomic long killer;   /* the thread that has kept its turn */
static _Atomic long expecter; /* the thread that is between ending_expect and ending_cancel */
static bool finished;
static FILE *standard_output;
static bool destructors_started;

struct thread *ending_thread(void) {
  if (thread_current())
    return thread_current();
  size_t limit = memory_set_limit(SIZE_MAX);
  struct thread *thread = thread_retry();
  if (limit != SIZE_MAX)
    memory_set_limit(limit);
  return thread;
}

static void write_in_turn(struct outcome *outcome) {
  if (outcome->is_certain)
    results_release_reserve();
  struct thread *thread = ending_thread();
  if (!thread) {
    output_print("memprof: no profile: out of memory\n");
    return;
  }
  lock_acquire(&turn);
  if (!finished)
    thread_run(thread, results_write, outcome);
  finished |= outcome->is_certain;
  if (outcome->is_instant)
    killer = system_call(SYS_gettid);
  else
    lock_release(&turn);
}

void end_run(struct outcome outcome) {
  if (!process_is_ours() || killer == system_call(SYS_gettid))
    return;
  const struct thread *thread = thread_current();
  if (thread && thread->locked_by_self) {
    output_print("memprof: no profile: the run ended in the middle of an analysis\n");
    return;
  }
  int saved_errno = errno;
  uint64_t mask = block_signals();
  write_in_turn(&outcome);
  if (!outcome.is_instant)
    set_signal_mask(mask);
  errno = saved_errno;
}

void end_run_by_exit(int status) {
  end_run((struct outcome){
      .how = "called _exit", .status = status & UINT8_MAX, .is_certain = true, .is_instant = true});
}

/* A redirected call may go on to an interposer, so this can be called twice for one exec. */
void ending_expect(const char *how) {
  if (!process_is_ours() || expecter == system_call(SYS_gettid))
    return;
  end_run((struct outcome){.how = how, .status = NO_STATUS});
  expecter = system_call(SYS_gettid);
}

void ending_cancel(void) {
  if (process_is_ours())
    expecter = 0;
}

void ending_forked(void) {
  lock_release(&turn);
  killer = expecter = 0;
  finished = false;
}

static void after_destructors(void *unused, int status) {
  (void)unused;
  /* exit is about to do this, and the summary belongs after the program's output. */
  if (process_is_ours() && ftrylockfile(standard_output) == 0) {
    (void)fflush_unlocked(standard_output);
    funlockfile(standard_output);
  }
  end_run((struct outcome){.how = "exited", .status = status & UINT8_MAX, .is_certain = true});
}

/* One exit handler runs the destructors of every object, ours somewhere among them. A handler that
 * is registered meanwhile runs when that one has finished. */
__attribute__((destructor)) static void during_destructors(void) {
  destructors_started = true;
  if (process_is_ours())
    __cxa_atexit(after_destructors, NULL, NULL);
}

static int find_executable(struct dl_phdr_info *image, size_t size, void *base) {
  (void)size;
  *(uintptr_t *)base = image->dlpi_addr;
  return 1;
}

/* No destructor runs if a library's constructor calls exit, before the executable's have begun. */
static void before_destructors(void *executable_base, int status) {
  if (destructors_started)
    return;
  for (const struct module *module = program_modules(); module; module = module->next)
    if (module->image_base == (uintptr_t)executable_base)
      return;
  end_run((struct outcome){.how = "exited", .status = status & UINT8_MAX, .is_silent = true});
}

static void after_quick_exit(void) {
  end_run((struct outcome){.how = "called quick_exit", .status = NO_STATUS, .is_certain = true});
}

void ending_start(void) {
  uintptr_t executable_base = 0;
  dl_iterate_phdr(find_executable, &executable_base);
  standard_output = stdout;
  __cxa_atexit(before_destructors, (void *)executable_base, NULL);
  (void)at_quick_exit(after_quick_exit);
}
