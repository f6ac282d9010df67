// Where each stack variable's lifetime starts, so that what its address held before is forgotten.
//
// A start that is too early only shows a dependence that is not there, while one that is too late
// would hide a real one. So a lifetime starts with its function unless something says otherwise.
#ifndef MEMPROF_PASS_SURVEY_STACKALLOCATIONS_H
#define MEMPROF_PASS_SURVEY_STACKALLOCATIONS_H

#include "llvm/IR/PassManager.h"

#include <vector>

namespace mprof {

struct StackAllocation {
  llvm::Instruction *At; // the lifetime starts just before this, which the variable dominates
  llvm::Value *Variable; // an alloca, or a byval argument
};

std::vector<StackAllocation> findStackAllocations(llvm::Function &F,
                                                  llvm::FunctionAnalysisManager &Analyses);

} // namespace mprof

#endif
