/* The evidence for findings. A suspect is what one place does to one object.
 *
 * Costs are rough cycles, which serve only to rank findings and to ignore small ones. */
#ifndef REPORT_FINDINGS_SUSPECTS_H
#define REPORT_FINDINGS_SUSPECTS_H

#include "profile/queries.h"

enum finding_kind {
  HEALTHY,
  LOOP_ORDER,
  SET_CONFLICT,
  COLD_FIELDS,
  FALSE_SHARING,
  POINTER_CHASING,
  DISTANT_REUSE,
  TLB_REACH,
  FINDING_KINDS
};

struct level_evidence {
  uint64_t misses, cold, capacity, conflict, bytes_fetched, bytes_used;
};

struct suspect {
  row_id place, object;
  struct site_object_row site_object; /* its busiest, but with the costs of all */
  /* By depth: the data levels that are on, nearest first. */
  struct level_evidence levels[DATA_LEVELS];
  uint64_t regular, aligned;
  struct miss_step_row step;  /* for its commonest stride */
  struct refetch_row refetch; /* for its commonest carrier */
  struct refetch_row across;  /* for the carrier that most often moves along its lines */
  row_id shared;              /* only for false sharing */

  enum finding_kind kind;
  uint64_t cost;         /* of what the finding's advice could avoid */
  struct suspect *root;  /* the costliest of its finding */
  uint64_t finding_cost; /* in a root, of all its suspects */
};

struct inquiry {
  struct profile *profile;
  struct costs totals;
  int depths;
  struct cache_level {
    const struct data_level *costs;
    struct cache_row cache;
  } levels[DATA_LEVELS];
  struct suspect *suspects;
  size_t count;
  uint64_t run_cost;
  struct vector storage;
};

#define FOR_EACH_SUSPECT(each, inquiry)                                                            \
  for (struct suspect *each = (inquiry)->suspects, *each##_end = each + (inquiry)->count;          \
       each < each##_end; each++)

/* False without memory. The caller releases `storage`. */
bool gather_suspects(struct inquiry *inquiry, struct profile *profile);

static inline uint64_t accesses_in(const struct costs *costs) {
  return costs->of[COST_DR] + costs->of[COST_DW];
}

static inline uint64_t misses_in(const struct inquiry *inquiry, const struct costs *costs,
                                 int depth) {
  const struct data_level *level = inquiry->levels[depth].costs;
  return costs->of[level->load_misses] + costs->of[level->store_misses];
}

/* The distance in bytes between most of its misses, or 0 if there is no such distance. */
uint64_t steady_stride(const struct suspect *suspect);

/* Whether two accesses are in the same loop, or in the same function outside any. */
bool are_neighbours(const struct profile *profile, const struct site_object_row *a,
                    const struct site_object_row *b);

/* Whether the suspect's loop commonly uses a field of the suspect's object. */
bool is_hot_field(const struct inquiry *inquiry, const struct suspect *suspect, row_id field);
bool is_sibling_field(const struct profile *profile, row_id field, row_id other);
uint64_t hot_bytes(const struct inquiry *inquiry, const struct suspect *suspect);

#endif
