// Which memory an instruction touches.
#ifndef MEMPROF_PASS_ACCESSES_H
#define MEMPROF_PASS_ACCESSES_H

#include "Plan.h"

namespace mprof {

// Appends a site, without its block and place, for each way in which the instruction itself
// touches memory: reads first. Returns whether that is all that it does to memory.
bool findAccesses(llvm::Instruction &I, std::vector<Site> &Sites);

Site makeSite(mprof_site_kind Kind, Shape How, llvm::Instruction *At, llvm::Value *Pointer);
Site makeRange(mprof_site_kind Kind, llvm::Instruction *At, llvm::Value *Pointer,
               llvm::Value *Length);

// Whether this is the load with which memprof.h finds the runtime.
bool loadsApi(const llvm::Value *V);

} // namespace mprof

#endif
