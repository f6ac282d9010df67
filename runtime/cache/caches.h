/* One thread's caches. Hooks simulate I1 at once. Everything else they queue, for D1 and the levels
 * beyond it to run in batches. */
#ifndef RUNTIME_CACHE_CACHES_H
#define RUNTIME_CACHE_CACHES_H

#include "memprof/contract.h"
#include "runtime/cache/code_set.h"
#include "runtime/cache/level.h"

enum { REQUEST_QUEUE_SIZE = 2048, LISTENER_COUNT = 1 << 15, MOST_STEPS = 128, MOST_CLASSES = 64 };

/* A block whose probe is quiet because its code is in I1. */
struct listener {
  struct mprof_block_cell *cell;
  uint32_t next; /* an index, or 0 */
};

/* An access of a loop, and how far its address moves each time that it is repeated. */
struct step {
  struct request request;
  uint64_t advance;
};

struct caches {
  struct request *volatile next_request; /* like struct queue */
  struct request *taken_request, *requests_end;
  /* Must take every request, and then empty the queue. */
  void (*drain)(struct caches *caches);
  uint64_t class_mask; /* see newest.h */
  /* Lines whose numbers differ modulo SETS_IN_GROUP never affect each other, at any level. */
  bool takes_runs;
  struct code_cache code;
  struct listener *listeners;
  uint32_t free_listener, used_listeners;
  struct misses uncounted; /* where a warm thread's go */
  struct cache_level levels[DEPTH_COUNT];
  struct step sites[MPROF_MOST_STREAMS], steps[MOST_STEPS]; /* see schedule.h */
  struct request requests[REQUEST_QUEUE_SIZE];
};

struct caches_options {
  bool prefetches;
  bool is_plain;         /* uses no vector code */
  fill_listener *filled; /* or NULL */
};

/* False without memory. The rows of LL are shared, and stay the caller's. */
bool caches_start(struct caches *caches, const struct geometry geometries[LEVEL_COUNT],
                  const struct rows *last_level, struct caches_options options);
void caches_release(struct caches *caches);

/* Simulates what is queued. Only the queue's own thread may empty it as well. */
void caches_take_requests(struct caches *caches, bool is_contended, bool empties);

/* The rest is lean code. */

ALWAYS_INLINE const struct shape *data_shape(const struct caches *caches) {
  return &caches->levels[DEPTH_FIRST].rows.shape;
}

ALWAYS_INLINE size_t caches_room(const struct caches *caches) {
  return (size_t)(caches->requests_end - caches->next_request);
}

/* Adds the requests that have been written up to `end`. */
ALWAYS_INLINE void caches_commit(struct caches *caches, struct request *end) {
  atomic_signal_fence(memory_order_release);
  caches->next_request = end;
}

ALWAYS_INLINE void caches_request(struct caches *caches, struct request request) {
  if (unlikely(caches->next_request == caches->requests_end))
    caches->drain(caches);
  struct request *next = caches->next_request;
  *next = request;
  caches_commit(caches, next + 1);
}

#endif
