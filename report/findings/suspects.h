/* The evidence for findings. A suspect is what one place does to one object. Costs are in the
 * cycles of cost_model.h. */
#ifndef REPORT_FINDINGS_SUSPECTS_H
#define REPORT_FINDINGS_SUSPECTS_H

#include "report/cost_model.h"
#include "report/findings/cure.h"

enum finding_kind {
  HEALTHY,
  LOOP_ORDER,
  SET_CONFLICT,
  COLD_FIELDS,
  FALSE_SHARING,
  POINTER_CHASING,
  DISTANT_REUSE,
  TLB_REACH,
  STRUCT_PADDING,
  SCATTERED_MISSES,
  ALLOCATION_CHURN,
  SPLIT_ACCESS,
  FINDING_KINDS
};

enum { NEGLIGIBLE_DIVISOR = 1000 }; /* of the run's cost */

struct level_evidence {
  uint64_t misses, cold, capacity, conflict, bytes_fetched, bytes_used, samples;
};

struct suspect {
  row_id place, object;
  struct site_object_row site_object; /* its busiest, but with the costs of all */
  /* By depth: the data levels that are on, nearest first. */
  struct level_evidence levels[DATA_LEVELS];
  uint64_t regular, aligned;
  uint64_t stepless;          /* misses of which the sample saw no step */
  struct miss_step_row step;  /* for its commonest stride */
  struct refetch_row refetch; /* for its commonest carrier */
  struct refetch_row across;  /* for the carrier that most often moves along its lines */
  row_id shared;              /* only for false sharing */
  uint64_t page_faults;       /* only for allocation churn; 0 if the blocks are small */
  /* From the model of its nest, if it has one: the source's step in the inner loop, and the bytes
   * that one iteration uses there. */
  uint64_t source_stride, source_bytes;

  enum finding_kind kind;
  uint64_t whole_cost;
  bool is_tried;           /* its loop has been looked for among the nests */
  const struct cure *cure; /* that was found by trial */
  uint64_t cost;           /* of what the finding's advice could avoid */
  struct suspect *root;    /* the costliest of its finding */
  uint64_t finding_cost;   /* in a root, of all its suspects */
};

struct inquiry {
  struct profile *profile;
  struct costs totals;
  int depths;
  struct known_level {
    const struct data_level *costs;
    struct cache_row cache;
  } levels[DATA_LEVELS];
  struct suspect *suspects;
  size_t count;
  uint64_t run_cost;
  struct vector storage;
  struct arena arena;
};

#define FOR_EACH_SUSPECT(each, inquiry)                                                            \
  for (struct suspect *each = (inquiry)->suspects, *each##_end = each + (inquiry)->count;          \
       each < each##_end; each++)

/* False without memory. The inquiry must be released all the same. */
bool gather_suspects(struct inquiry *inquiry, struct profile *profile);
void inquiry_release(struct inquiry *inquiry);

static inline bool is_most(uint64_t part, uint64_t whole) { return part > whole / 2; }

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

/* What a loop cost, with all that it ran. */
struct costs costs_within(const struct profile *profile, row_id loop);

#endif
