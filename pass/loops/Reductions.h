// Recognises values that are only ever accumulated into, so that the order does not matter.
#ifndef MEMPROF_PASS_LOOPS_REDUCTIONS_H
#define MEMPROF_PASS_LOOPS_REDUCTIONS_H

#include "memprof/contract.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

namespace mprof {

// The operator by which a phi of the loop's header is reduced, or MPROF_OPERATOR_NONE.
mprof_operator reductionOf(llvm::PHINode &Phi, const llvm::Loop &L);

// The operator of a load whose value only goes back to its address, through `Others`.
mprof_operator reductionOf(llvm::LoadInst &Load,
                           llvm::SmallVectorImpl<llvm::Instruction *> &Others);

// Whether two expressions, which unoptimised code evaluates separately, have one value.
bool isSameValue(const llvm::Value *A, const llvm::Value *B, unsigned Depth = 0);

} // namespace mprof

#endif
