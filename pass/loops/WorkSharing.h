// Finds the loops that OpenMP already shares out among threads.
#ifndef MEMPROF_PASS_LOOPS_WORKSHARING_H
#define MEMPROF_PASS_LOOPS_WORKSHARING_H

#include "llvm/Analysis/LoopInfo.h"

namespace mprof {

// MPROF_SOURCE_THREADED for each such loop, and MPROF_SOURCE_TAKES_CHUNKS for any that clang has
// put around it.
llvm::DenseMap<const llvm::Loop *, uint32_t> findWorkSharing(llvm::Function &F,
                                                             const llvm::LoopInfo &Loops);

// Unlists the loops with which clang makes an update atomic, or fills, copies and combines the
// threads' private data. Nobody wrote them, and most would be taken for the loop of their pragma.
void unlistBookkeeping(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

} // namespace mprof

#endif
