/* A stretch of addresses. */
#ifndef SUPPORT_BOUNDS_H
#define SUPPORT_BOUNDS_H

#include "support/memory.h"

/* From `low` up to, but without, `high`. It is empty unless that is the greater. */
struct bounds {
  uint64_t low, high;
};

static inline struct bounds bounds_overlap(struct bounds a, struct bounds b) {
  return (struct bounds){max_u64(a.low, b.low), min_u64(a.high, b.high)};
}

#endif
