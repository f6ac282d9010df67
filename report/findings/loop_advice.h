/* Puts a change of loops into words: what to do, in which steps, and whether it is allowed. */
#ifndef REPORT_FINDINGS_LOOP_ADVICE_H
#define REPORT_FINDINGS_LOOP_ADVICE_H

#include "report/findings/draft.h"

void advise_reordering(struct text *out, const struct draft *draft);
void advise_tiling(struct text *out, const struct draft *draft);
void advise_shrinking(struct text *out, const struct draft *draft);

#endif
