/* L2 and LL. They see only what the first levels pass on, as requests that are simulated in
 * batches, in order. No level invalidates another. */
#ifndef RUNTIME_CACHE_OUTER_H
#define RUNTIME_CACHE_OUTER_H

#include "runtime/cache/lru.h"
#include "runtime/cache/shape.h"
#include "support/lock.h"
#include "support/memory.h"

enum depth { DEPTH_FIRST, DEPTH_L2, DEPTH_LL, DEPTH_COUNT };

/* Of one site, or of one block's fetches. */
struct misses {
  uint64_t misses[DEPTH_COUNT], write_backs[DEPTH_COUNT];
};

enum request_kind { REQUEST_READ, REQUEST_WRITE, REQUEST_WRITE_BACK };

struct request {
  struct misses *charged;
  uint64_t address;
  uint32_t size, kind;
  uint64_t undirtied; /* the bytes of a store that no level has yet taken */
};

/* A bit for each byte of an access that lies in a line. Beyond 64 bytes it is all or nothing. */
static inline uint64_t bytes_in_line(uint64_t address, uint64_t size, uint64_t line, uint32_t shift) {
  if (size > 64)
    return UINT64_MAX;
  uint64_t from = max_u64(address, line << shift) - address;
  uint64_t to = min_u64(address + size, (line + 1) << shift) - address;
  return UINT64_MAX >> (64 - (to - from)) << from;
}

struct outer_level {
  struct shape shape;
  char *sets;
  struct lock *locks; /* one for each set, if threads share the level */
};

/* False without memory. A level that is off takes none. */
bool outer_level_start(struct outer_level *level, const struct geometry *geometry, bool is_shared);
void outer_level_release(struct outer_level *level);

enum { PREFETCH_SLOTS = 8 };

/* One thread's way through the outer levels. */
struct outer {
  struct outer_level levels[DEPTH_COUNT]; /* from DEPTH_L2; a copy, in the case of LL */
  lru_kernel *kernel;
  bool prefetches;
  struct prefetch_slot {
    uint64_t tag; /* the last line + 1 */
    int64_t streak;
  } slots[PREFETCH_SLOTS];
  /* If set, is told of each line that a request brings in; `evicted` is UINT64_MAX for none. */
  void (*filled)(struct outer *outer, enum depth depth, uint64_t address, uint64_t evicted);
};

/* Returns a bit for each depth at which some request missed. */
unsigned outer_run(struct outer *outer, const struct request *requests, size_t count, bool is_contended);

#endif
