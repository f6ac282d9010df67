/* Visits cost time, and watched lines memory. Up to USUAL_PERIOD, each period is allowed so many
 * visits and lines. Beyond it the period doubles only if the lines grow too many, or if the visits
 * are many beside the requests and there are lines to spare. Censuses come at random
 * intervals that lengthen with the run, so that a short run has as many as a long one needs. */
#include "runtime/analyses/explain/pace.h"

#include "runtime/model/run_settings.h"

enum {
  USUAL_PERIOD = 64,
  /* At these, few enough lines are left to stand for an outer level. */
  LONGEST_PERIOD_FOR_TIME = 256,
  LONGEST_PERIOD_FOR_MEMORY = 1024,
  FEWEST_WATCHED_LINES = 1 << 9,
  MOST_DENSE_LINES = 1 << 12, /* below USUAL_PERIOD */
  MOST_WATCHED_LINES = 1 << 16,
  VISITS_OF_EVERY_ACCESS = 1 << 16,
  VISITS_FOR_EACH_PERIOD = 1 << 13,
  VISITS_TO_SPARE = 1 << 16,
  REQUESTS_FOR_A_VISIT = 128,
};

/* In instructions. */
enum { CENSUS_LENGTH = 256, SHORTEST_GAP = 1 << 15, LONGEST_GAP = 1 << 20, GAPS_IN_RUN = 128 };

static _Atomic uint64_t period;
static _Atomic int64_t budget; /* of visits, at this period */

uint64_t pace_period(void) { return atomic_load_explicit(&period, memory_order_relaxed); }

void pace_start(void) {
  period = settings.sample ? settings.sample : 1;
  budget = VISITS_OF_EVERY_ACCESS;
}

void pace_start_thread(struct pace *pace, struct watch *watch, uint32_t thread_number) {
  *pace = (struct pace){.access_weight = 1, .random = thread_number};
  *watch = (struct watch){.period = pace_period()};
  pace_begin_stretch(pace, watch, 0);
}

void pace_spend(uint64_t visits, uint64_t requests, uint64_t lines) {
  uint64_t now = pace_period();
  int64_t earned = now < USUAL_PERIOD ? 0 : (int64_t)(requests / REQUESTS_FOR_A_VISIT);
  bool may_save_time =
      now < USUAL_PERIOD || (now < LONGEST_PERIOD_FOR_TIME && lines > FEWEST_WATCHED_LINES);
  int64_t balance = earned - (int64_t)visits;
  bool is_too_slow = may_save_time && atomic_fetch_add(&budget, balance) + balance < 0;
  bool is_too_large = now < LONGEST_PERIOD_FOR_MEMORY &&
                      lines > (now < USUAL_PERIOD ? MOST_DENSE_LINES : MOST_WATCHED_LINES);
  if (!settings.sample && (is_too_slow || is_too_large) &&
      atomic_compare_exchange_strong(&period, &now, 2 * now))
    budget = 2 * now < USUAL_PERIOD ? VISITS_FOR_EACH_PERIOD : VISITS_TO_SPARE;
}

void pace_thin_out(struct watch *watch) {
  watch->every_access &= watch->period > 1 || pace_period() == 1;
  watch->period = pace_period();
}

static void weigh_census(struct pace *pace, uint64_t length) {
  pace->access_weight = scale_u64(1, pace->gap + length, length);
}

void pace_end_stretch(struct pace *pace, const struct watch *watch, uint64_t clock) {
  uint64_t length = max_u64(clock - min_u64(clock, pace->began), 1);
  /* A census can end only where a deadline is tested, and so may have run on. */
  if (watch->every_access && watch->period > 1)
    weigh_census(pace, length);
}

/* Evenly spread around its mean, so that it falls in step with no loop. */
static uint64_t next_gap(struct pace *pace, uint64_t instructions) {
  uint64_t mean = min_u64(max_u64(instructions / GAPS_IN_RUN, SHORTEST_GAP), LONGEST_GAP);
  pace->random = hash_mix(pace->random + 1, mean);
  return mean / 2 + pace->random % mean;
}

void pace_begin_stretch(struct pace *pace, struct watch *watch, uint64_t clock) {
  bool is_census = watch->period > 1 && !watch->every_access && clock;
  uint64_t ticks =
      (is_census ? CENSUS_LENGTH : next_gap(pace, clock / MPROF_TICKS_PER_INSTRUCTION)) *
      MPROF_TICKS_PER_INSTRUCTION;
  if (is_census)
    weigh_census(pace, ticks);
  else
    pace->gap = ticks;
  pace->began = clock;
  watch->every_access = is_census || watch->period == 1;
  watch->until = clock + ticks;
}
