/* Takes the costly suspects to the models of their nests. Where a model fits, what was tried on it
 * replaces what the rules made of the symptoms. */
#ifndef REPORT_FINDINGS_TRIALS_H
#define REPORT_FINDINGS_TRIALS_H

#include "report/findings/suspects.h"

/* The suspects are judged, and the costliest come first. Loops whose misses cost less than
 * `smallest` are left alone. */
void try_cures(struct inquiry *inquiry, uint64_t smallest);

#endif
