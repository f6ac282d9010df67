/* Estimates TLB misses from the requests that the caches get, which leave out only accesses to
 * lines that were just used. The more of them miss, the slower this is and the sooner the TLB is
 * warm, so the more of them are skipped. So are more as the run grows long. */
#ifndef RUNTIME_ANALYSES_EXPLAIN_PAGES_H
#define RUNTIME_ANALYSES_EXPLAIN_PAGES_H

#include "simulator/level.h"
#include "simulator/tlb.h"

/* Lengths are in requests. */
struct pages {
  struct tlb tlb;
  enum { PAGES_MEASURING, PAGES_SKIPPING, PAGES_WARMING } phase;
  uint64_t left;   /* of the phase */
  uint64_t weight; /* of a miss that is measured */
  uint64_t misses; /* in this phase */
  uint64_t measurements;
  /* Pages that have been used since the latest miss, each plus the generation that that began. */
  uint64_t generation, held[256];
};

/* False without memory. */
bool pages_start(struct pages *pages);

void pages_take(struct pages *pages, const struct request *requests, size_t count, bool counted);

#endif
