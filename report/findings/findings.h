/* Says what is wrong and what to change, from the profile's other tables alone. */
#ifndef REPORT_FINDINGS_FINDINGS_H
#define REPORT_FINDINGS_FINDINGS_H

#include "profile/profile.h"

/* Replaces the profile's findings with those that might save this share of the run, costliest
 * first. Safe in a signal handler. */
void derive_findings_above(struct profile *profile, double percent);

/* Likewise, with those that the summary shows. */
void derive_findings(struct profile *profile);

#endif
