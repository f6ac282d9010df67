/* Says what is wrong and what to change, from the profile's other tables alone. */
#ifndef REPORT_FINDINGS_FINDINGS_H
#define REPORT_FINDINGS_FINDINGS_H

#include "profile/profile.h"

/* Fills the findings table, which must be empty, costliest first. Safe in a signal handler. */
void derive_findings(struct profile *profile);

#endif
