/* Turns a root, and the suspects that were folded into it, into the rows of a finding. */
#ifndef REPORT_FINDINGS_ROWS_H
#define REPORT_FINDINGS_ROWS_H

#include "report/findings/suspects.h"

void add_finding(const struct inquiry *inquiry, const struct suspect *root);

#endif
