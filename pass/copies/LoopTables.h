// Fills in the tables from which the runtime judges loops: the source loops with their scalars,
// which of them each loop and place belongs to, and each site's part in a reduction.
#ifndef MEMPROF_PASS_COPIES_LOOPTABLES_H
#define MEMPROF_PASS_COPIES_LOOPTABLES_H

#include "pass/copies/SourceLoops.h"

namespace mprof {

// For a function in the source view, each of whose loops is the source's own.
void describeWrittenLoops(Plan &P, const Mentions &Mentioned, FactSources &Sources);

// For an optimised function, whose loops `Loops` has identified.
void describeOptimisedLoops(Plan &P, SourceLoops &Loops, FactSources &Sources);

} // namespace mprof

#endif
