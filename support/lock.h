/* A lock for short waits. Unlike a mutex it may be taken in a signal handler, and a forked child
 * may simply release it. Zero-initialise it. */
#ifndef SUPPORT_LOCK_H
#define SUPPORT_LOCK_H

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

struct lock {
  atomic_bool held;
};

static inline bool lock_try(struct lock *lock) {
  return !atomic_exchange_explicit(&lock->held, true, memory_order_acquire);
}

static inline void lock_acquire(struct lock *lock) {
  enum { SPINS_BEFORE_YIELD = 64 };
  for (unsigned spins = 0; !lock_try(lock); spins++)
    if (spins < SPINS_BEFORE_YIELD)
      __builtin_ia32_pause();
    else
      sched_yield();
}

static inline void lock_release(struct lock *lock) {
  atomic_store_explicit(&lock->held, false, memory_order_release);
}

#endif
