/* A timer's signal would cut the program's sleeps short, and polling would miss the end of one. So
 * a thread of our own sleeps until the next timeout. It is a bare clone: a pthread would call
 * malloc, and keep the process alive after the program's last thread. It has no TLS of its own, so
 * it calls nothing that could set errno. */
#include "runtime/control/clock.h"

#include "runtime/control/plan.h"
#include "runtime/core/thread.h"

#include <errno.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>

static _Atomic uint64_t wake_time = UINT64_MAX;
static atomic_uint changes; /* of wake_time; a futex */

uint64_t clock_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)now.tv_nsec;
}

static long bare_syscall(long number, uintptr_t first, uintptr_t second, uintptr_t third,
                         uintptr_t fourth, uintptr_t sixth) {
  register uintptr_t r10 __asm__("r10") = fourth;
  register uintptr_t r9 __asm__("r9") = sixth;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(first), "S"(second), "d"(third), "r"(r10), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
}

/* Returns early, and false, if wake_time has changed since `seen`. */
static bool sleep_until(uint64_t time, unsigned seen) {
  struct timespec limit = {(time_t)(time / NANOSECONDS_PER_SECOND),
                           (long)(time % NANOSECONDS_PER_SECOND)};
  return bare_syscall(SYS_futex, (uintptr_t)&changes, FUTEX_WAIT_BITSET_PRIVATE, seen,
                      (uintptr_t)&limit, FUTEX_BITSET_MATCH_ANY) == -ETIMEDOUT;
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

static uint64_t swap_signal_mask(uint64_t mask) {
  uint64_t previous = 0;
  bare_syscall(SYS_rt_sigprocmask, SIG_SETMASK, (uintptr_t)&mask, (uintptr_t)&previous, sizeof mask,
               0);
  return previous;
}

bool clock_start(void) {
  static _Alignas(16) char stack[16 << 10];
  uint64_t mask = swap_signal_mask(UINT64_MAX);
  int id = clone(watch_clock, stack + sizeof stack,
                 CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD, NULL);
  swap_signal_mask(mask);
  return id > 0;
}

void clock_wake_only_at(uint64_t time) {
  wake_time = time;
  changes++;
  bare_syscall(SYS_futex, (uintptr_t)&changes, FUTEX_WAKE_PRIVATE, 1, 0, 0);
}

void clock_wake_at(uint64_t time) {
  if (time < wake_time)
    clock_wake_only_at(time);
}

bool clock_is_due(void) { return wake_time != UINT64_MAX && clock_now() >= wake_time; }
