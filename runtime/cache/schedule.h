/* Simulates a loop of strided accesses a line at a time.
 *
 * After a period of at most 64 iterations every site is again at the same offset in a line, so the
 * loop repeats one schedule. That keeps only each line's first touch in the period, with the stamp
 * of its last and with its dirtiness. This is exact as long as no line can be evicted between the
 * two, which holds if no set gets more of a period's lines than it has ways.
 *
 * This is lean code. */
#ifndef RUNTIME_CACHE_SCHEDULE_H
#define RUNTIME_CACHE_SCHEDULE_H

#include "runtime/cache/data.h"

struct strided_site {
  struct access first; /* in iteration 0 */
  int64_t stride;
  struct misses *charged;
};

struct strided_loop {
  const struct strided_site *sites;
  uint32_t site_count;
  uint64_t trips, ticks; /* of the clock, in one iteration */
};

void schedule_run(struct caches *caches, const struct strided_loop *loop);

#endif
