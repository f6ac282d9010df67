/* How many bytes of the heap each object holds, and the most that it has held. */
#ifndef RUNTIME_DATA_LIVE_BYTES_H
#define RUNTIME_DATA_LIVE_BYTES_H

#include "runtime/model/thread.h"

struct live_bytes {
  _Atomic uint64_t now, peak;
};

/* A locked instruction costs as much as the rest of an allocation, so one thread does without. */
static inline uint64_t live_bytes_change(struct live_bytes *live, uint64_t change) {
  if (threads_are_many)
    return atomic_fetch_add(&live->now, change) + change;
  uint64_t now = live->now + change;
  atomic_store_explicit(&live->now, now, memory_order_relaxed);
  return now;
}

static inline void live_bytes_add(struct live_bytes *live, uint64_t bytes) {
  uint64_t now = live_bytes_change(live, bytes), peak = live->peak;
  if (!threads_are_many)
    atomic_store_explicit(&live->peak, max_u64(peak, now), memory_order_relaxed);
  else
    while (peak < now && !atomic_compare_exchange_weak(&live->peak, &peak, now))
      continue;
}

static inline void live_bytes_remove(struct live_bytes *live, uint64_t bytes) {
  live_bytes_change(live, -bytes);
}

#endif
