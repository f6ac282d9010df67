// Which variable each address belongs to, so that the runtime can follow a callee's parameter back
// to the name that the data has at a loop.
#ifndef MEMPROF_PASS_LOOPS_ORIGINS_H
#define MEMPROF_PASS_LOOPS_ORIGINS_H

#include "pass/plan/Plan.h"
#include "pass/support/VariableNames.h"

namespace mprof {

// Fills in the plan's origins, each site's, and its flags for thread-local data.
void findOrigins(Plan &P, const VariableNames &Names);

// The global that an underlying object is, or that is the pointer to it; or null.
const llvm::GlobalVariable *globalBehind(const llvm::Value *Object);

// Whether an underlying object is errno.
bool isErrno(const llvm::Value *Object);
// The name of an underlying object of which each thread has its own; otherwise empty.
std::string threadLocalName(const llvm::Value *Object);

} // namespace mprof

#endif
