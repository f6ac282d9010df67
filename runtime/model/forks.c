/* Hook-safe code. */
#include "runtime/model/forks.h"

#include "support/clock.h"

#define PATIENCE (500 * MILLISECOND)

static _Atomic uint64_t waiting_ends; /* 0 unless a thread is forking */
static void *_Atomic forker;

void fork_begin(void) {
  forker = __builtin_thread_pointer();
  waiting_ends = nanoseconds_of(CLOCK_MONOTONIC) + PATIENCE;
}

void fork_end(void) { waiting_ends = 0; }

static bool must_wait(void) {
  return waiting_ends && forker != __builtin_thread_pointer() &&
         nanoseconds_of(CLOCK_MONOTONIC) < waiting_ends;
}

void lock_between_forks(struct lock *lock) {
  for (lock_acquire(lock); must_wait(); lock_acquire(lock)) {
    lock_release(lock);
    while (must_wait())
      lock_yield();
  }
}
