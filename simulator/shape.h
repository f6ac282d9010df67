/* A level's geometry in the form that look-ups need. Levels are indexed by virtual address, so
 * conflicts in the outer ones are approximate. */
#ifndef SIMULATOR_SHAPE_H
#define SIMULATOR_SHAPE_H

#include "settings/geometry.h"
#include "support/compiler.h"

#include <stddef.h>

struct shape {
  uint64_t sets;       /* 0 if the level is off */
  uint64_t reciprocal; /* of `sets`, in 64 bits after the point and rounded up */
  size_t set_size;
  uint32_t ways, line_shift;
  enum policy policy;
  bool write_allocate, has_power_of_two_sets;
};

/* The caller sets set_size. */
static inline struct shape shape_of(const struct geometry *geometry) {
  if (!geometry->size)
    return (struct shape){0};
  uint64_t sets = geometry_sets(geometry);
  return (struct shape){.sets = sets,
                        .reciprocal = UINT64_MAX / sets + 1,
                        .ways = geometry->ways,
                        .line_shift = (uint32_t)__builtin_ctz(geometry->line),
                        .policy = geometry->policy,
                        .write_allocate = geometry->write_allocate,
                        .has_power_of_two_sets = !(sets & (sets - 1))};
}

ALWAYS_INLINE uint64_t shape_set(const struct shape *shape, uint64_t line) {
  return likely(shape->has_power_of_two_sets) ? line & (shape->sets - 1) : line % shape->sets;
}

#endif
