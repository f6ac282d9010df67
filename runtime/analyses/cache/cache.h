/* The cache analysis as the hooks see it. They drive I1 through fetch.h, and unless another
 * analysis wants every access, they also queue D1's requests, through newest.h and schedule.h. */
#ifndef RUNTIME_ANALYSES_CACHE_CACHE_H
#define RUNTIME_ANALYSES_CACHE_CACHE_H

#include "runtime/analyses/cache/caches.h"
#include "runtime/events/analysis.h"

struct cache_thread {
  struct caches caches;          /* first, for caches_of */
  uint64_t newest[MOST_CLASSES]; /* for events; hooks keep theirs in the thread */
  struct event *events;          /* of the batch that is being run */
  struct vector fills[DEPTH_COUNT], merged_fills;
};

extern struct analysis cache_analysis;

static inline enum level level_at(enum depth depth) {
  return (enum level[]){LEVEL_D1, LEVEL_L2, LEVEL_LL}[depth];
}

static inline struct caches *caches_of(const struct thread *thread) {
  return thread_state(thread, &cache_analysis);
}

#endif
