/* The shape of a cache level. */
#ifndef SETTINGS_GEOMETRY_H
#define SETTINGS_GEOMETRY_H

#include "settings/slice.h"

enum level { LEVEL_I1, LEVEL_D1, LEVEL_L2, LEVEL_LL, LEVEL_COUNT };
enum policy { POLICY_LRU, POLICY_ROUND_ROBIN, POLICY_PLRU };

enum { SHORTEST_LINE = 4, LONGEST_LINE = 32768, MOST_WAYS = 65535, MOST_LINES = 1 << 30 };

struct geometry {
  uint64_t size; /* 0 if the level is off */
  uint32_t ways;
  uint32_t line; /* a power of two */
  enum policy policy;
  bool write_allocate;
  const char *origin; /* where the shape came from, for the report */
};

static inline uint64_t geometry_sets(const struct geometry *geometry) {
  return geometry->size / geometry->ways / geometry->line;
}

const char *level_name(enum level level);
const char *policy_name(enum policy policy);

static inline bool is_power_of_two(uint64_t value) { return value && !(value & (value - 1)); }

/* Reads what MEMPROF_D1 and its kin hold. NULL if that can be simulated, otherwise what is wrong
 * with it, or the empty string if it does not have the form at all. */
const char *geometry_parse(struct slice text, struct geometry *geometry);
/* The inverse. */
void geometry_print(const struct geometry *geometry, struct text *text);

/* What is assumed of a level that nothing describes. */
struct geometry geometry_default(enum level level);
/* Makes a detected shape plausible, and appends a warning if it was not. */
void geometry_repair(struct geometry *geometry, enum level level, struct text *messages);

struct tlb_shape {
  struct {
    uint32_t entries, ways; /* 0 entries if there is no second level */
  } levels[2];
  uint64_t page;
};

/* As geometry_parse, for MEMPROF_TLB. `tlb` is zeroed. */
const char *tlb_parse(struct slice list, struct tlb_shape *tlb);

/* A value of MEMPROF_CPU. The list ends with a null name. */
struct preset {
  const char *name, *origin;
  const char *levels[LEVEL_COUNT];
};
extern const struct preset presets[];

#endif
