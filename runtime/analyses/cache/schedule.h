/* Queues a loop of strided accesses a line at a time.
 *
 * After a period of a few iterations every site is again at the same offset in a line, so the loop
 * repeats one schedule. From that, accesses are dropped that cannot change D1:
 *
 * - If all sites have one stride, which of them meet in a set is the same in every period, so
 *   newest.h's verdicts on one period hold for all. What is left is queued as runs of lines.
 * - Otherwise, under LRU, only a line's first and last accesses in the period and its first store
 *   matter, as long as no set gets more of a period's lines than it has ways.
 *
 * This is hook-safe code. */
#ifndef RUNTIME_ANALYSES_CACHE_SCHEDULE_H
#define RUNTIME_ANALYSES_CACHE_SCHEDULE_H

#include "runtime/analyses/cache/caches.h"

/* Both take the loop from the `sites`, `site_count` and `trips` of the caches. The first returns a
 * bit for each class that it may touch. */
uint64_t schedule_classes(const struct caches *caches);
void schedule_run(struct caches *caches);

#endif
