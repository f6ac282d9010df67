/* A linear function of the counters of a loop nest, outermost first. Its arithmetic wraps. */
#ifndef PROFILE_LINEAR_H
#define PROFILE_LINEAR_H

#include "memprof/nests.h"

struct linear {
  int64_t constant, factors[MPROF_DEEPEST_NEST];
};

struct point {
  int64_t counters[MPROF_DEEPEST_NEST];
};

static inline int64_t value_at(const struct linear *function, const struct point *point) {
  uint64_t sum = (uint64_t)function->constant;
  for (int depth = 0; depth < MPROF_DEEPEST_NEST; depth++)
    sum += (uint64_t)function->factors[depth] * (uint64_t)point->counters[depth];
  return (int64_t)sum;
}

#endif
