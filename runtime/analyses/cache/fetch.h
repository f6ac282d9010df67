/* I1. A block whose lines are all there can listen to them and stop trapping. Its probe then keeps
 * its stamp, and the eviction of any of those lines arms its gate again.
 *
 * This is hook-safe code. */
#ifndef RUNTIME_ANALYSES_CACHE_FETCH_H
#define RUNTIME_ANALYSES_CACHE_FETCH_H

#include "runtime/analyses/cache/caches.h"

/* One run of one block. */
struct fetch {
  struct mprof_block_cell *cell;
  uintptr_t function;
  const struct mprof_span *spans;
  uint32_t span_count;
  uint64_t clock;
  bool would_listen;
  /* Hook-safe. Called on each miss, before it is queued. */
  struct misses *(*charged)(const struct fetch *fetch);
};

/* Each line that is missing is one miss. Returns whether the block now listens. */
bool fetch_block(struct caches *caches, const struct fetch *fetch);

/* Takes every listener's stamp and lets it go. */
void fetch_drop_listeners(struct caches *caches);

#endif
