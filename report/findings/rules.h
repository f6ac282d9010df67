/* Decides what, if anything, is wrong with each suspect. */
#ifndef REPORT_FINDINGS_RULES_H
#define REPORT_FINDINGS_RULES_H

#include "report/findings/suspects.h"

/* Sets the run's cost, and every suspect's kind and cost. */
void judge_suspects(struct inquiry *inquiry);

/* The depth whose misses, other than cold ones, cost a suspect most. */
int costliest_depth(const struct inquiry *inquiry, const struct suspect *suspect);
/* How many iterations ahead a prefetch would hide its misses; 0 if none would. */
uint64_t prefetch_distance(const struct inquiry *inquiry, const struct suspect *suspect);
/* The nearest depth at which most of its misses are conflicts, or -1. */
int conflict_depth(const struct inquiry *inquiry, const struct suspect *suspect);
/* Whether an outer loop moves along the lines that an inner one skips across. */
bool walks_across_lines(const struct suspect *suspect);
/* Its accesses that lie in two lines. */
uint64_t splits_of(const struct inquiry *inquiry, const struct suspect *suspect);
/* How often a level fetches each line of an object again for lack of room. */
uint64_t refetches_per_line(const struct inquiry *inquiry, row_id object, int depth);

#endif
