/* Puts a finding's cure, and what it would gain, into words. */
#ifndef REPORT_FINDINGS_ADVICE_H
#define REPORT_FINDINGS_ADVICE_H

#include "report/findings/draft.h"

/* Sets the draft's advice and gain. */
void write_advice(struct draft *draft);

/* Of the first `stages`, that at which the cure saves the most cycles; -1 if it saves none. */
int best_stage(const struct draft *draft, int stages);

#endif
