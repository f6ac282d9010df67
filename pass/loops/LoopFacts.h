// What a verdict needs to know and no access shows: how a loop ends, what passes between its
// iterations in registers, and what its variables would be called in an OpenMP clause.
#ifndef MEMPROF_PASS_LOOPS_LOOPFACTS_H
#define MEMPROF_PASS_LOOPS_LOOPFACTS_H

#include "pass/plan/Plan.h"

namespace mprof {

// Fills in each loop's flags and scalars, and each site's reduction.
void describeLoops(Plan &P, llvm::FunctionAnalysisManager &Analyses, bool SourceView);

} // namespace mprof

#endif
