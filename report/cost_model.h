/* Rough cycles, typical of current x86-64 processors. They rank findings and cures, and say what
 * share of a run is memory; they are no prediction of its time. */
#ifndef REPORT_COST_MODEL_H
#define REPORT_COST_MODEL_H

#include "profile/queries.h"

/* What one event adds. */
enum {
  FIRST_LEVEL_CYCLES = 12,
  MIDDLE_LEVEL_CYCLES = 35,
  LAST_LEVEL_CYCLES = 150,
  TLB1_CYCLES = 7,
  TLB2_CYCLES = 30,
  TRANSFER_CYCLES = 50,
  SPLIT_CYCLES = 1,
  PAGE_FAULT_CYCLES = 5000, /* with clearing the page, and giving it back */
  ALLOCATION_CYCLES = 50,   /* of a small block, with its free */
  INSTRUCTIONS_PER_CYCLE = 2,
};

/* How many misses wait at once: alone, as far as the processor looks ahead, or prefetched. */
enum { DEPENDENT_OVERLAP = 1, INDEPENDENT_OVERLAP = 3, PREFETCHED_OVERLAP = 8 };
enum { LONGEST_PREFETCHED_STRIDE = 2048 };

/* For a miss at `depth`, of the `depths` data levels that are on. */
static inline uint64_t miss_cycles(int depth, int depths) {
  if (depth == depths - 1)
    return LAST_LEVEL_CYCLES;
  return depth ? MIDDLE_LEVEL_CYCLES : FIRST_LEVEL_CYCLES;
}

/* Both are as if no miss overlapped another. */
uint64_t cache_cycles(const struct profile *profile, const struct costs *costs);
uint64_t tlb_cycles(const struct costs *costs);

/* How the first-level misses of one place on one object follow each other. */
struct miss_pattern {
  uint64_t misses, conflicts, regular; /* as in the tables `causes` and `miss_steps` */
  uint64_t stride;                     /* between most of them, or 0 */
  bool chases;
};

bool is_prefetched(const struct miss_pattern *pattern);
uint64_t overlap_of(const struct miss_pattern *pattern);

struct run_cycles {
  uint64_t memory, total;
};

/* Misses of which the profile knows no pattern count as independent ones. */
struct run_cycles estimate_cycles(const struct profile *profile);

/* The time in calls out of instrumented code, and its share of that and the rest together. */
struct unseen_share {
  uint64_t cycles, of_cycles;
  unsigned percent;
};

/* Less than this is mostly the first calls' binding and page faults. */
enum { LEAST_UNSEEN_CYCLES = 2000000 };

struct unseen_share estimate_unseen(const struct profile *profile);

#endif
