/* Folds the suspects that one change would cure into one finding, and keeps those that matter. */
#include "report/findings/findings.h"

#include "report/findings/churn.h"
#include "report/findings/rows.h"
#include "report/findings/rules.h"
#include "report/findings/trials.h"
#include "support/sort.h"

enum {
  USUAL_PERCENT = 10,    /* of the run, that a finding must cost */
  SMALLEST_COST = 50000, /* likewise, in cycles */
  MOST_FINDINGS = 100,
  /* Each rule needs more than half of the misses. With this many samples, something that is true of
   * only 30% of them passes less than once in 100 times. */
  FEWEST_SAMPLES = 30,
  /* A cure may save this many times what the misses cost, if it lets the compiler vectorise. */
  MOST_LEVERAGE = 5,
};

static int by_falling_whole_cost(const void *first, const void *second, void *unused) {
  (void)unused;
  const struct suspect *a = first, *b = second;
  if (a->whole_cost != b->whole_cost)
    return compare_u64(b->whole_cost, a->whole_cost);
  return a->place != b->place ? compare_u64(a->place, b->place) : compare_u64(a->object, b->object);
}

static int by_falling_cost(const void *first, const void *second, void *unused) {
  const struct suspect *a = first, *b = second;
  return a->cost != b->cost ? compare_u64(b->cost, a->cost) : by_falling_whole_cost(a, b, unused);
}

static bool is_cured_with(const struct profile *profile, const struct suspect *suspect,
                          const struct suspect *other) {
  if (suspect->cure || other->cure)
    return suspect->cure == other->cure;
  if (suspect->kind == ALLOCATION_CHURN || other->kind == ALLOCATION_CHURN)
    return suspect->page_faults && other->page_faults;
  if (suspect->shared || other->shared)
    return suspect->kind == other->kind && suspect->object == other->object;
  bool are_together = are_neighbours(profile, &suspect->site_object, &other->site_object);
  if (suspect->kind != other->kind)
    /* The lines and pages that a bad walk wastes push out those of its neighbours. */
    return are_together && (other->kind == LOOP_ORDER || other->kind == SET_CONFLICT) &&
           (suspect->kind == DISTANT_REUSE || suspect->kind == TLB_REACH);
  switch (suspect->kind) {
  case LOOP_ORDER:
    return are_together;
  case COLD_FIELDS:
  case STRUCT_PADDING:
  case SCATTERED_MISSES:
    return suspect->object == other->object;
  case DISTANT_REUSE:
    return suspect->refetch.carrier == other->refetch.carrier &&
           (suspect->refetch.carrier || are_together || suspect->object == other->object);
  default:
    return are_together || suspect->object == other->object;
  }
}

static void fold(const struct inquiry *inquiry) {
  FOR_EACH_SUSPECT (suspect, inquiry) {
    if (!suspect->cost)
      return;
    const struct suspect *other = inquiry->suspects;
    while (other < suspect && !is_cured_with(inquiry->profile, suspect, other))
      other++;
    suspect->root = other < suspect ? other->root : suspect;
    suspect->root->finding_cost += suspect->cost;
  }
}

/* A trial rests on the exact misses, and these other kinds on counts of their own. */
static bool has_enough_samples(const struct inquiry *inquiry, const struct suspect *root) {
  if (root->cure || root->shared || root->kind == ALLOCATION_CHURN || root->kind == SPLIT_ACCESS ||
      root->kind == TLB_REACH || !profile_estimates(inquiry->profile, "causes"))
    return true;
  uint64_t samples = 0;
  FOR_EACH_SUSPECT (suspect, inquiry)
    samples += suspect->root == root ? suspect->levels[0].samples : 0;
  return samples >= FEWEST_SAMPLES;
}

/* Streams from a cache, and split accesses, are largely hidden behind the work around them. */
static uint64_t weight_of(const struct inquiry *inquiry, const struct suspect *root) {
  bool is_hidden = root->kind == SPLIT_ACCESS ||
                   (root->kind == DISTANT_REUSE && !root->cure && !walks_across_lines(root) &&
                    costliest_depth(inquiry, root) < inquiry->depths - 1);
  return is_hidden ? root->finding_cost / 3 : root->finding_cost;
}

static void add_findings(const struct inquiry *inquiry, uint64_t smallest) {
  struct ranked top[MOST_FINDINGS];
  size_t count = 0;
  for (size_t index = 0; index < inquiry->count; index++) {
    struct suspect *root = &inquiry->suspects[index];
    root->finding_cost = weight_of(inquiry, root);
    if (root->finding_cost >= smallest && has_enough_samples(inquiry, root))
      count = keep_heaviest(top, count, COUNT_OF(top), (struct ranked){root->finding_cost, index});
  }
  for (size_t index = 0; index < count; index++)
    add_finding(inquiry, &inquiry->suspects[top[index].id]);
}

void derive_findings_above(struct profile *profile, double percent) {
  table_release(&profile->tables[TABLE_findings]);
  table_release(&profile->tables[TABLE_finding_items]);
  if (!profile_site_object_count(profile))
    return;
  struct inquiry inquiry;
  if (gather_suspects(&inquiry, profile)) {
    judge_suspects(&inquiry);
    add_churn(&inquiry);
    uint64_t smallest =
        max_u64((uint64_t)((double)inquiry.run_cost * percent / 100), SMALLEST_COST);
    sort(inquiry.suspects, inquiry.count, sizeof *inquiry.suspects, by_falling_whole_cost, NULL);
    try_cures(&inquiry, smallest / MOST_LEVERAGE);
    sort(inquiry.suspects, inquiry.count, sizeof *inquiry.suspects, by_falling_cost, NULL);
    fold(&inquiry);
    add_findings(&inquiry, smallest);
  } else {
    profile->truncated = true;
  }
  inquiry_release(&inquiry);
}

void derive_findings(struct profile *profile) { derive_findings_above(profile, USUAL_PERCENT); }
