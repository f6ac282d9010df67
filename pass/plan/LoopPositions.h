// Where a loop is reported.
#ifndef MEMPROF_PASS_PLAN_LOOPPOSITIONS_H
#define MEMPROF_PASS_PLAN_LOOPPOSITIONS_H

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"

namespace mprof {

// The position of a loop's keyword. But where the library does the iterating, one of its loops is
// at the user's call, if that was inlined or is the only way to the function that has the loop.
const llvm::DILocation *reportedPosition(const llvm::DILocation *Keyword, const llvm::Function &In);

} // namespace mprof

#endif
