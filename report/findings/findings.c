/* Folds the suspects that one change would cure into one finding, and keeps those that matter. */
#include "report/findings/findings.h"

#include "report/findings/advice.h"
#include "report/findings/rules.h"
#include "support/sort.h"

/* A finding costs at least this fraction of the run, and this many cycles. */
enum { SMALLEST_SHARE_DIVISOR = 10, SMALLEST_COST = 50000 };

static int by_falling_cost(const void *first, const void *second, void *unused) {
  (void)unused;
  const struct suspect *a = first, *b = second;
  if (a->cost != b->cost)
    return compare_u64(b->cost, a->cost);
  return a->place != b->place ? compare_u64(a->place, b->place) : compare_u64(a->object, b->object);
}

static bool is_cured_with(const struct profile *profile, const struct suspect *suspect,
                          const struct suspect *other) {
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

static void add_findings(const struct inquiry *inquiry) {
  /* No more can have their share of the run. */
  struct ranked top[SMALLEST_SHARE_DIVISOR];
  size_t count = 0;
  uint64_t smallest = max_u64(inquiry->run_cost / SMALLEST_SHARE_DIVISOR, SMALLEST_COST);
  for (size_t index = 0; index < inquiry->count; index++)
    if (inquiry->suspects[index].finding_cost >= smallest)
      count = keep_heaviest(top, count, COUNT_OF(top),
                            (struct ranked){inquiry->suspects[index].finding_cost, index});
  for (size_t index = 0; index < count; index++)
    add_finding(inquiry, &inquiry->suspects[top[index].id]);
}

void derive_findings(struct profile *profile) {
  if (!profile_site_object_count(profile))
    return;
  struct inquiry inquiry;
  if (gather_suspects(&inquiry, profile)) {
    judge_suspects(&inquiry);
    sort(inquiry.suspects, inquiry.count, sizeof *inquiry.suspects, by_falling_cost, NULL);
    fold(&inquiry);
    add_findings(&inquiry);
  } else {
    profile->truncated = true;
  }
  vector_release(&inquiry.storage);
}
