/* Says why a finding's accesses are slow. */
#ifndef REPORT_FINDINGS_EVIDENCE_H
#define REPORT_FINDINGS_EVIDENCE_H

#include "report/findings/draft.h"

/* Sets the share and the evidence of a draft that has its cure. */
void write_evidence(struct draft *draft);

#endif
