// Puts a probe wherever the plan asks for one.
#ifndef MEMPROF_PASS_REWRITE_REWRITE_H
#define MEMPROF_PASS_REWRITE_REWRITE_H

#include "pass/plan/Plan.h"

namespace mprof {

// `Descriptor` is the function's struct mprof_function, and `Link` the image's struct mprof_link.
void rewrite(Plan &P, llvm::Constant *Descriptor, llvm::Constant *Link, bool Shortcuts,
             llvm::FunctionAnalysisManager &Analyses);

} // namespace mprof

#endif
