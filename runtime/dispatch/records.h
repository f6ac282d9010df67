/* Appending to a thread's queue of records. This is hook-safe code. */
#ifndef RUNTIME_DISPATCH_RECORDS_H
#define RUNTIME_DISPATCH_RECORDS_H

#include "runtime/model/thread.h"

/* Hands the analyses everything that is queued, and so empties the queue. */
void queue_overflow(struct thread *thread);

static inline void queue_append(struct thread *thread, struct record record) {
  struct record *next = atomic_load_explicit(&thread->queue.next, memory_order_relaxed);
  *next++ = record;
  atomic_store_explicit(&thread->queue.next, next, memory_order_release);
  if (next >= thread->queue.end)
    queue_overflow(thread);
}

#endif
