/* A lock for short waits. Unlike a mutex it may be taken in a signal handler, and a forked child
 * may simply release it. Zero-initialise it. */
#ifndef SUPPORT_LOCK_H
#define SUPPORT_LOCK_H

#include "arch/x86_64/cpu.h"

#include <stdatomic.h>
#include <stdbool.h>

struct lock {
  atomic_bool held;
};

static inline bool lock_try(struct lock *lock) {
  return !atomic_exchange_explicit(&lock->held, true, memory_order_acquire);
}

static inline bool lock_is_held(const struct lock *lock) {
  return atomic_load_explicit(&lock->held, memory_order_relaxed);
}

static inline void lock_yield(void) { system_call(SYS_sched_yield); }

/* A child that was forked behind our back would wait for ever for threads that it does not have,
 * so there every lock counts as free. The kernel tells us, by clearing this flag in each child. */
extern bool *lock_holders_exist;

/* Declares that the calling process has the holders of all locks. */
void locks_adopt(void);

static inline void lock_acquire(struct lock *lock) {
  enum { SPINS_BEFORE_YIELD = 64 };
  for (unsigned spins = 0; !lock_try(lock); spins++)
    if (spins < SPINS_BEFORE_YIELD)
      cpu_pause();
    else if (*lock_holders_exist)
      lock_yield();
    else
      return;
}

static inline void lock_release(struct lock *lock) {
  atomic_store_explicit(&lock->held, false, memory_order_release);
}

#endif
