// Which memory an instruction touches.
#ifndef MEMPROF_PASS_SURVEY_ACCESSES_H
#define MEMPROF_PASS_SURVEY_ACCESSES_H

#include "pass/plan/Plan.h"

namespace mprof {

// Appends a site, without its block and place, for each way in which the instruction itself
// touches memory: reads first. Returns whether that is all that it does to memory.
bool findAccesses(llvm::Instruction &I, std::vector<Site> &Sites);

// Whether this is the load with which memprof.h finds the runtime.
bool loadsApi(const llvm::Value *V);

} // namespace mprof

#endif
