/* The cache analysis as the core's hooks see it. Unless another analysis wants every access, they
 * drive the first levels themselves, through data.h, fetch.h and schedule.h. */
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

/* Simulates the outer levels' part in everything so far. */
void cache_flush(struct thread *thread);

#endif
