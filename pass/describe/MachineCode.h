// Shares a function's machine instructions out among its blocks and source positions.
#ifndef MEMPROF_PASS_DESCRIBE_MACHINECODE_H
#define MEMPROF_PASS_DESCRIBE_MACHINECODE_H

#include "pass/plan/Plan.h"

namespace mprof {

// Fills in the plans' instructions, spans and shares. Returns false if they are only estimates.
bool measureCode(llvm::Module &M, llvm::MutableArrayRef<Plan> Plans, unsigned OptLevel);

} // namespace mprof

#endif
