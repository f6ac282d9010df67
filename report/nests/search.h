/* Tries paddings, orders of loops and tiles on a nest, and picks the best that is worth making. */
#ifndef REPORT_NESTS_SEARCH_H
#define REPORT_NESTS_SEARCH_H

#include "report/nests/trial.h"

enum search_result { CHANGE_FOUND, NO_CHANGE_PAYS, SEARCH_INCONCLUSIVE };

/* The bench is prepared for `access`. Layouts are tried only if the run saw conflicts. The best is
 * a forbidden order only if nothing else would help. */
enum search_result search_changes(struct bench *bench, const struct part *access,
                                  bool has_conflicts, struct outcome *best);

/* The part of its loops' cost that a worthwhile change saves. */
uint64_t gain_of(const struct outcome *outcome);

/* The least that makes rows of this pitch use all of a level's sets. */
uint64_t padding_for(uint64_t pitch, uint64_t line, uint64_t sets);

/* The outermost depth from which every loop down to this one moves its accesses. */
int first_moving_depth(const struct part *loop);

#endif
