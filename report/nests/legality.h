/* Whether a change to a nest's loops keeps its results, and what it takes to make it.
 *
 * Dependences are worked out from the model, with the addresses and bounds of this run. So pointers
 * that might have overlapped, but did not, forbid nothing. */
#ifndef REPORT_NESTS_LEGALITY_H
#define REPORT_NESTS_LEGALITY_H

#include "report/nests/inequalities.h"
#include "report/nests/nest.h"

enum legality { LEGAL, UNCHECKED, FORBIDDEN };

enum { MOST_EXPANDED = 8 };

struct conditions {
  enum legality legality;
  bool splits;        /* the band holds more than its inner loop, and must be split first */
  bool moves_threads; /* a loop that OpenMP shares out comes to lie inside another */
  const struct part *obstacle; /* the store whose dependence forbids it */
  const struct part *bounded;  /* a loop that leaves another on which its bounds depend, or NULL */
  const struct part *rounded;  /* a floating-point sum whose terms change places, or NULL */
  /* Scalars that need an element for each iteration. */
  const struct part *expanded[MOST_EXPANDED];
  int expanded_count;
};

struct prover {
  uint64_t systems_left; /* when none are, changes go unchecked */
  struct system system;
};

struct conditions conditions_of(const struct change *change, struct prover *prover);

#endif
