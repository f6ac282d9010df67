// Finds the loops that OpenMP already shares out among threads.
#ifndef MEMPROF_PASS_LOOPS_WORKSHARING_H
#define MEMPROF_PASS_LOOPS_WORKSHARING_H

#include "llvm/Analysis/LoopInfo.h"

namespace mprof {

// MPROF_SOURCE_THREADED for each such loop, and MPROF_SOURCE_TAKES_CHUNKS for any that clang has
// put around it.
llvm::DenseMap<const llvm::Loop *, uint32_t> findWorkSharing(llvm::Function &F,
                                                             const llvm::LoopInfo &Loops);

} // namespace mprof

#endif
