// What the back end must be told of a function with probes, to compile it correctly and quickly.
#ifndef MEMPROF_PASS_X86_BACKEND_H
#define MEMPROF_PASS_X86_BACKEND_H

#include "llvm/IR/Instructions.h"

namespace mprof::x86 {

// `Variables` are the probes' own, which this moves into registers.
void prepareForBackEnd(llvm::Function &F, llvm::ArrayRef<llvm::AllocaInst *> Variables);

} // namespace mprof::x86

#endif
