/* Hook-safe code. */
#include "runtime/model/forks.h"

#include "arch/x86_64/system_call.h"

#include <stdint.h>
#include <time.h>

enum { PATIENCE_MILLISECONDS = 500 };

static _Atomic uint64_t waiting_ends; /* 0 unless a thread is forking */
static void *_Atomic forker;

static uint64_t milliseconds_now(void) {
  struct timespec now;
  system_call(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

void fork_begin(void) {
  forker = __builtin_thread_pointer();
  waiting_ends = milliseconds_now() + PATIENCE_MILLISECONDS;
}

void fork_end(void) { waiting_ends = 0; }

static bool must_wait(void) {
  return waiting_ends && forker != __builtin_thread_pointer() && milliseconds_now() < waiting_ends;
}

void lock_between_forks(struct lock *lock) {
  for (lock_acquire(lock); must_wait(); lock_acquire(lock)) {
    lock_release(lock);
    while (must_wait())
      lock_yield();
  }
}
