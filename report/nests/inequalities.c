#include "report/nests/inequalities.h"

#include <stdlib.h>
#include <string.h>

void system_add(struct system *system, struct inequality row) {
  int64_t divisor = 0;
  for (int unknown = 0; unknown < UNKNOWNS && divisor != 1; unknown++)
    divisor = (int64_t)common_divisor((uint64_t)labs(row.factors[unknown]), (uint64_t)divisor);
  if (!divisor) {
    system->is_contradictory |= row.constant < 0;
    return;
  }
  if (divisor > 1) {
    for (int unknown = 0; unknown < UNKNOWNS; unknown++)
      row.factors[unknown] /= divisor;
    row.constant = row.constant / divisor - (row.constant % divisor < 0);
  }
  for (struct inequality *known = system->rows; known < system->rows + system->count; known++)
    if (memcmp(known->factors, row.factors, sizeof row.factors) == 0) {
      known->constant = row.constant < known->constant ? row.constant : known->constant;
      return;
    }
  if (system->count == MOST_INEQUALITIES)
    system->is_too_hard = true;
  else
    system->rows[system->count++] = row;
}

/* Where all the factors on one side are 1, eliminating an unknown adds no false solution. Among
 * such, take that which makes the fewest rows. -1 if none is left. */
static int easiest_unknown(const struct system *system) {
  int easiest = -1, least = 0;
  for (int unknown = 0; unknown < UNKNOWNS; unknown++) {
    int below = 0, above = 0, scaled_below = 0, scaled_above = 0;
    for (const struct inequality *row = system->rows; row < system->rows + system->count; row++) {
      below += row->factors[unknown] > 0;
      above += row->factors[unknown] < 0;
      scaled_below += row->factors[unknown] > 1;
      scaled_above += row->factors[unknown] < -1;
    }
    int effort = below * above + (scaled_below && scaled_above) * MOST_INEQUALITIES;
    if (below + above && (easiest < 0 || effort < least)) {
      easiest = unknown;
      least = effort;
    }
  }
  return easiest;
}

static int64_t mix(struct system *system, int64_t a, int64_t times_a, int64_t b, int64_t times_b) {
  __int128 sum = (__int128)a * times_a + (__int128)b * times_b;
  system->is_too_hard |= sum > INT64_MAX || sum < -INT64_MAX;
  return (int64_t)sum;
}

static void add_combined(struct system *system, const struct inequality *lower,
                         const struct inequality *upper, int unknown) {
  int64_t times_lower = -upper->factors[unknown], times_upper = lower->factors[unknown];
  struct inequality row;
  for (int other = 0; other < UNKNOWNS; other++)
    row.factors[other] =
        mix(system, lower->factors[other], times_lower, upper->factors[other], times_upper);
  row.constant = mix(system, lower->constant, times_lower, upper->constant, times_upper);
  if (!system->is_too_hard)
    system_add(system, row);
}

static void eliminate(struct system *system, int unknown) {
  struct inequality *rows = system->rows, *end = rows + system->count;
  for (const struct inequality *lower = rows; lower < end; lower++)
    for (const struct inequality *upper = rows; lower->factors[unknown] > 0 && upper < end; upper++)
      if (upper->factors[unknown] < 0)
        add_combined(system, lower, upper, unknown);
  int kept = 0;
  for (int index = 0; index < system->count; index++)
    if (!rows[index].factors[unknown])
      rows[kept++] = rows[index];
  system->count = kept;
}

enum solvability system_solve(struct system *system) {
  for (int unknown; !system->is_contradictory && !system->is_too_hard; eliminate(system, unknown)) {
    unknown = easiest_unknown(system);
    if (unknown < 0)
      return SOLVABLE;
  }
  return system->is_contradictory ? UNSOLVABLE : UNDECIDED;
}
