/* Chooses the cure of a finding from its evidence, where no trial has chosen one. */
#ifndef REPORT_FINDINGS_CURES_H
#define REPORT_FINDINGS_CURES_H

#include "report/findings/draft.h"

/* Sets the draft's cure. What the model could not say of its legality, `deps` may. */
void choose_cure(struct draft *draft);

#endif
