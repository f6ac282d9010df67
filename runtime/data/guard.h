/* Locks that cost nothing while the program has one thread. For tasks. */
#ifndef RUNTIME_DATA_GUARD_H
#define RUNTIME_DATA_GUARD_H

#include "runtime/model/thread.h"

static inline void guard_acquire(struct lock *lock) {
  if (threads_are_many)
    lock_acquire(lock);
}

static inline void guard_release(struct lock *lock) { lock_release(lock); }

#endif
