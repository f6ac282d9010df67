/* What the causes analysis counts, and how that becomes rows. */
#ifndef RUNTIME_ANALYSES_CAUSES_CAUSES_H
#define RUNTIME_ANALYSES_CAUSES_CAUSES_H

#include "runtime/analyses/causes/lines.h"
#include "runtime/collect/collect.h"
#include "runtime/data/site_objects.h"

/* The data levels that are on, nearest first, are at depths from 0. */
enum { MOST_DEPTHS = LEVEL_COUNT - LEVEL_D1 };

/* A site_object that has missed. */
struct miss_source {
  struct site_object site_object;
  uint64_t last_address, votes; /* of first-level misses; votes are for `stride` */
  int64_t last_step, stride, last_move;
  struct miss_totals {
    uint64_t strided, regular, aligned;
    struct level_totals {
      uint64_t misses[CAUSE_COUNT], fetches;
      uint64_t units_used, units_in_use; /* of lines that have left, and of those still there */
    } levels[MOST_DEPTHS];
  } totals;
};

struct refetches {
  const struct node *loop;
  uint64_t misses, stepping, fetches_between;
};

struct miss_records {
  struct site_objects miss_sources;
  /* From a miss source and its evictor's tag to a count. */
  struct map evictions;
  /* From a miss source and a carrier's node to struct refetches. */
  struct map refetches;
};

/* An evictor's address leaves room for the depth and for whether the miss was a conflict. */
enum { TAG_CONFLICT = 1, TAG_DEPTH_SHIFT = 1, TAG_MASK = 7 };

static inline uint64_t evictor_tag(const struct miss_source *evictor, int depth, enum cause cause) {
  return (uintptr_t)evictor | (unsigned)depth << TAG_DEPTH_SHIFT |
         (cause == CAUSE_CONFLICT ? TAG_CONFLICT : 0);
}

void collect_miss_records(struct collector *collector, const struct miss_records *records,
                          const enum level *levels, int depths);

#endif
