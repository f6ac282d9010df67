// Recognises values that are only ever accumulated into, so that the order does not matter.
#ifndef MEMPROF_PASS_LOOPS_REDUCTIONS_H
#define MEMPROF_PASS_LOOPS_REDUCTIONS_H

#include "memprof/contract.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

namespace mprof {

// The operator by which a phi of the loop's header is reduced, or MPROF_OPERATOR_NONE.
mprof_operator reductionOf(llvm::PHINode &Phi, const llvm::Loop &L);

// Finds the loads whose value only goes back to their address, and the stores that take it there.
// No function that it has been asked about may change.
class ReductionHalves {
public:
  // MPROF_OPERATOR_NONE for any other instruction.
  mprof_operator operatorOf(llvm::Instruction &I);

private:
  llvm::DenseSet<const llvm::Function *> Searched;
  llvm::DenseMap<const llvm::Instruction *, mprof_operator> Operators;
};

} // namespace mprof

#endif
