// Cuts a function into blocks that run whole, and lists their sites, calls and loops.
#ifndef MEMPROF_PASS_SURVEY_SURVEY_H
#define MEMPROF_PASS_SURVEY_SURVEY_H

#include "pass/plan/Plan.h"

namespace mprof {

// Changes the code only to make room for probes: preheaders, split edges and separate returns.
void survey(Plan &P, llvm::FunctionAnalysisManager &Analyses);

} // namespace mprof

#endif
