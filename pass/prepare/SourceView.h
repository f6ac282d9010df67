// Turns the front end's output into the source view. Scalars move to registers, and the accessors
// behind which C++ hides them (iterators, operator[], std::max) are inlined. Nothing else is
// optimised, so every loop and every access to an array stays as it was written.
#ifndef MEMPROF_PASS_PREPARE_SOURCEVIEW_H
#define MEMPROF_PASS_PREPARE_SOURCEVIEW_H

#include "llvm/IR/PassManager.h"

namespace mprof {

void prepareSourceView(llvm::ArrayRef<llvm::Function *> Functions,
                       llvm::FunctionAnalysisManager &Analyses);

// Whether the optimiser has yet to move any of the function's code.
bool isAsWritten(const llvm::Function &F);

} // namespace mprof

#endif
