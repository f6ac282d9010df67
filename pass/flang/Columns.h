// Gives the parts of a statement columns of their own, counted on from the statement's: each
// access, each call, and the remaining code of each loop.
#ifndef MEMPROF_PASS_FLANG_COLUMNS_H
#define MEMPROF_PASS_FLANG_COLUMNS_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"

namespace mprof::flang {

using LoopPositions = llvm::DenseMap<const llvm::Loop *, const llvm::DILocation *>;

// At -O3, flang makes a second version of a loop, for arrays that turn out to be contiguous. For
// such a loop this returns the first, and otherwise null. Statements must not have been spread.
const llvm::Loop *generalVersionOf(const llvm::Loop &L, const llvm::LoopInfo &Loops);

// Returns where each loop begins.
LoopPositions spreadStatements(llvm::Function &F, const llvm::LoopInfo &Loops);

} // namespace mprof::flang

#endif
