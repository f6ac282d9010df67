/* Puts a finding into words. */
#ifndef REPORT_FINDINGS_ADVICE_H
#define REPORT_FINDINGS_ADVICE_H

#include "report/findings/suspects.h"

/* Adds the row for a root and the suspects that were folded into it. */
void add_finding(const struct inquiry *inquiry, const struct suspect *root);

#endif
