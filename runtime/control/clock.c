/* A timer's signal would cut the program's sleeps short, and polling would miss the end of one. So
 * a thread of our own sleeps until the next timeout. It is made with clone: a pthread would call
 * malloc, and keep the process alive after the program's last thread. It has no TLS of its own, so
 * it calls nothing that could set errno. */
#include "runtime/control/clock.h"

#include "arch/x86_64/system_call.h"
#include "runtime/control/plan.h"
#include "runtime/model/thread.h"
#include "runtime/threads/mode.h"
#include "support/signal_mask.h"

#include <errno.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <time.h>

static _Atomic uint64_t wake_time = UINT64_MAX;
static atomic_uint changes; /* of wake_time; a futex */

/* Returns early, and false, if wake_time has changed since `seen`. */
static bool sleep_until(uint64_t time, unsigned seen) {
  struct timespec limit = {(time_t)(time / SECOND), (long)(time % SECOND)};
  return system_call(SYS_futex, &changes, FUTEX_WAIT_BITSET_PRIVATE, seen, &limit, NULL,
                     FUTEX_BITSET_MATCH_ANY) == -ETIMEDOUT;
}

static int watch_clock(void *unused) {
  (void)unused;
  for (;;) {
    unsigned seen = changes;
    if (!sleep_until(wake_time, seen))
      continue;
    for (struct thread *thread = threads_first(); thread; thread = thread->next)
      thread_interrupt(thread);
    sleep_until(UINT64_MAX, seen);
  }
  return 0;
}

bool clock_start(void) {
  static _Alignas(16) char stack[16 << 10];
  uint64_t mask = block_signals();
  int id = clone(watch_clock, stack + sizeof stack,
                 CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD, NULL);
  set_signal_mask(mask);
  return id > 0;
}

void clock_wake_only_at(uint64_t time) {
  wake_time = time;
  changes++;
  system_call(SYS_futex, &changes, FUTEX_WAKE_PRIVATE, 1);
}

void clock_wake_at(uint64_t time) {
  if (time < wake_time)
    clock_wake_only_at(time);
}

bool clock_is_due(void) { return wake_time != UINT64_MAX && nanoseconds_now() >= wake_time; }
