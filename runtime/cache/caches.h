/* One thread's caches, and the queue that leads from its first levels to the outer ones. */
#ifndef RUNTIME_CACHE_CACHES_H
#define RUNTIME_CACHE_CACHES_H

#include "memprof/contract.h"
#include "runtime/cache/first_level.h"
#include "runtime/cache/outer.h"

enum { REQUEST_QUEUE_SIZE = 512, LISTENER_COUNT = 1 << 15, MOST_STEPS = 32 };

/* A block whose probe is quiet because its code is in I1. */
struct listener {
  struct mprof_block_cell *cell;
  uint32_t next; /* an index, or 0 */
};

/* A line's first touch. Addresses and stamps are those of period 0. */
struct step {
  uint64_t line_address, stamp;
  uint64_t advance; /* from one period to the next */
  uint64_t address; /* of the access that makes it */
  const struct strided_site *site;
  bool dirties;
  bool goes_on; /* the next step is the same access's second line */
};

/* See schedule.h. It is too large for the program's stack. */
struct schedule {
  uint64_t period;
  uint32_t count;
  struct step steps[MOST_STEPS];
};

struct caches {
  struct first_level data, code;
  /* D1 has 64-byte lines, LRU, write-allocate and a power of two of sets, at least two. */
  bool is_usual;
  struct mprof_window *windows;
  struct request *volatile next_request; /* like struct queue */
  struct request *taken_request;
  /* Must take every request, and then empty the queue. */
  void (*drain)(struct caches *caches);
  /* Like that of struct outer, for D1. */
  void (*filled)(struct outer *outer, enum depth depth, uint64_t address, uint64_t evicted);
  struct outer outer;
  struct listener *listeners;
  uint32_t free_listener, used_listeners;
  struct misses uncounted; /* where a warm thread's go */
  struct schedule schedule;
  struct request requests[REQUEST_QUEUE_SIZE];
};

/* False without memory. `last_level` is shared, and stays the caller's. */
bool caches_start(struct caches *caches, const struct geometry geometries[LEVEL_COUNT],
                  const struct outer_level *last_level, struct mprof_window *windows);
void caches_release(struct caches *caches);

/* Simulates what is queued, and returns what outer_run does. Only the queue's own thread may
 * empty it as well. */
unsigned caches_take_requests(struct caches *caches, bool is_contended, bool empties);

/* Lean code. */
ALWAYS_INLINE void caches_request(struct caches *caches, struct request request) {
  struct request *next = caches->next_request;
  *next = request;
  atomic_signal_fence(memory_order_release);
  caches->next_request = ++next;
  if (unlikely(next == caches->requests + REQUEST_QUEUE_SIZE))
    caches->drain(caches);
}

#endif
