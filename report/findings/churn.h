/* Finds the allocation sites whose blocks are freed, only to be allocated again. */
#ifndef REPORT_FINDINGS_CHURN_H
#define REPORT_FINDINGS_CHURN_H

#include "report/findings/suspects.h"

/* Adds a judged suspect for each, and their costs to the run's, which sees no allocator's work. */
void add_churn(struct inquiry *inquiry);

#endif
