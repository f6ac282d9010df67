/* The shape of a cache level. */
#ifndef RUNTIME_SETTINGS_GEOMETRY_H
#define RUNTIME_SETTINGS_GEOMETRY_H

#include <stdbool.h>
#include <stdint.h>

enum level { LEVEL_I1, LEVEL_D1, LEVEL_L2, LEVEL_LL, LEVEL_COUNT };
enum policy { POLICY_LRU, POLICY_ROUND_ROBIN, POLICY_PLRU };

struct geometry {
  uint64_t size; /* 0 if the level is off */
  uint32_t ways;
  uint32_t line; /* a power of two, at least 4 */
  enum policy policy;
  bool write_allocate;
  const char *origin; /* where the shape came from, for the report */
};

static inline uint64_t geometry_sets(const struct geometry *geometry) {
  return geometry->size / geometry->ways / geometry->line;
}

const char *level_name(enum level level);
const char *policy_name(enum policy policy);

#endif
