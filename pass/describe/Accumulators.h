// What an optimised loop does to the values that it carries: whether it only adds to them, or the
// like, and how long the next iteration must wait for them.
#ifndef MEMPROF_PASS_DESCRIBE_ACCUMULATORS_H
#define MEMPROF_PASS_DESCRIBE_ACCUMULATORS_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

namespace mprof {

// MPROF_PART_REDUCES and MPROF_PART_ROUNDS, for a phi in the header of an optimised loop.
uint32_t accumulationOf(llvm::PHINode &Phi, const llvm::Loop &L);

// Rough cycles, in one iteration, from a value to `End`, or without that to the last store that
// needs it. Arithmetic that may be reassociated takes none, since it can be spread over lanes.
uint32_t latencyFrom(const llvm::Instruction &Start, const llvm::Value *End, const llvm::Loop &L);

} // namespace mprof

#endif
