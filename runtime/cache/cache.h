/* The cache analysis as the core's hooks see it. They drive I1 through fetch.h, and unless another
 * analysis wants every access, they also queue D1's requests, through newest.h and schedule.h. */
#ifndef RUNTIME_CACHE_CACHE_H
#define RUNTIME_CACHE_CACHE_H

#include "runtime/cache/caches.h"
#include "runtime/core/analysis.h"

static inline struct caches *caches_of(const struct thread *thread) {
  return thread_state(thread, &cache_analysis);
}

static inline struct misses *misses_of(const struct use *use) {
  return use_state(use, &cache_analysis);
}

/* Simulates everything that is queued. */
void cache_flush(struct thread *thread);

#endif
