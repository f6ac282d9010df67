// Tells the variables that a loop only adds to, or the like, from those whose updates have an
// order.
#ifndef MEMPROF_PASS_DESCRIBE_ACCUMULATORS_H
#define MEMPROF_PASS_DESCRIBE_ACCUMULATORS_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

namespace mprof {

// MPROF_PART_REDUCES and MPROF_PART_ROUNDS, for a phi in the header of an optimised loop.
uint32_t accumulationOf(llvm::PHINode &Phi, const llvm::Loop &L);

} // namespace mprof

#endif
