// Says of each site which variable and field it reaches, and of each call what receives the memory
// that it may allocate.
#ifndef MEMPROF_PASS_DESCRIBE_DATANAMES_H
#define MEMPROF_PASS_DESCRIBE_DATANAMES_H

#include "pass/plan/Plan.h"

namespace mprof {

// Fills in each site's variable, field and MPROF_SITE_CHASES, and each call's variable.
void nameData(Plan &P, llvm::FunctionAnalysisManager &Analyses);

} // namespace mprof

#endif
