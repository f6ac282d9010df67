/* One thread's caches. Hooks simulate I1 at once. Everything else they queue, for D1 and the levels
 * beyond it to run in batches. */
#ifndef RUNTIME_ANALYSES_CACHE_CACHES_H
#define RUNTIME_ANALYSES_CACHE_CACHES_H

#include "arch/x86_64/registers.h"
#include "memprof/contract.h"
#include "runtime/analyses/cache/code_set.h"
#include "simulator/level.h"
#include "support/check.h"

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
  struct request *_Atomic next_request; /* published like that of struct queue */
  struct request *taken_request, *requests_end;
  /* Hook-safe. Must take every request, and then empty the queue. */
  void (*drain)(struct caches *caches);
  /* Hook-safe, or NULL. Is shown each request of a stream, before it is committed, that leads into
   * a line of the sample with this period. It may change who is charged. */
  void (*watcher)(struct caches *caches, struct request *request, uint64_t line);
  uint64_t watched_period;
  uint32_t watched_shift; /* from an address to the number of its line */
  uint64_t class_mask;    /* see newest.h */
  /* Lines whose numbers differ modulo SETS_IN_GROUP never affect each other, at any level. */
  bool takes_runs;
  bool keeps_order; /* for now, someone needs the requests in the order of the accesses */
  struct code_cache code;
  struct listener *listeners;
  uint32_t free_listener, used_listeners;
  struct misses uncounted; /* where a warm thread's go */
  struct cache_level levels[DEPTH_COUNT];
  uint32_t site_count; /* this and `trips` are of the loop that is being queued */
  uint64_t trips;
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
                  const struct level_storage *last_level, struct caches_options options);
void caches_release(struct caches *caches);

/* The end of the requests that are queued, which begin at taken_request. For any thread. */
static inline struct request *caches_queued_end(const struct caches *caches) {
  return atomic_load_explicit(&caches->next_request, memory_order_acquire);
}

/* Simulates the queued requests up to `end`. */
void caches_take_until(struct caches *caches, struct request *end, bool is_contended);
/* For the queue's own thread, once all have been taken. */
void caches_empty_queue(struct caches *caches);
/* Takes all, and perhaps empties the queue. */
void caches_take_requests(struct caches *caches, bool is_contended, bool empties);

/* The rest is hook-safe code. */

ALWAYS_INLINE const struct shape *data_shape(const struct caches *caches) {
  return &caches->levels[DEPTH_FIRST].storage.shape;
}

/* Where the next request is to be written. For the queue's own thread. */
ALWAYS_INLINE struct request *caches_next(const struct caches *caches) {
  return atomic_load_explicit(&caches->next_request, memory_order_relaxed);
}

ALWAYS_INLINE bool caches_have_room_for(const struct caches *caches, size_t count) {
  return likely(caches_next(caches) + count <= caches->requests_end);
}

ALWAYS_INLINE size_t caches_room(const struct caches *caches) {
  return (size_t)(caches->requests_end - caches_next(caches));
}

/* Adds the requests that have been written up to `end`. */
ALWAYS_INLINE void caches_commit(struct caches *caches, struct request *end) {
  atomic_store_explicit(&caches->next_request, end, memory_order_release);
}

ALWAYS_INLINE void caches_drain(struct caches *caches) {
  DEBUG_CHECK(IS_HOOK_SAFE(caches->drain));
  caches->drain(caches);
}

/* For one request. */
ALWAYS_INLINE void caches_make_room(struct caches *caches) {
  if (unlikely(!caches_room(caches)))
    caches_drain(caches);
}

/* The queue must have room. */
ALWAYS_INLINE void caches_append(struct caches *caches, struct request request) {
  struct request *next = caches_next(caches);
  *next = request;
  caches_commit(caches, next + 1);
}

ALWAYS_INLINE void caches_request(struct caches *caches, struct request request) {
  caches_make_room(caches);
  caches_append(caches, request);
}

#endif
