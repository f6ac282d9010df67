// Loops in a language whose library does the iterating, as Rust's does.
//
// Its compiler marks no loop with a position. `for i in 0..n` is a loop around a call of `next`,
// and the loop of `items.iter().sum()` lies in the library.
#ifndef MEMPROF_PASS_PREPARE_ITERATORS_H
#define MEMPROF_PASS_PREPARE_ITERATORS_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"

namespace mprof {

// Gives each loop that has none the positions of its start and end, as clang would.
void markLoops(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

// The same for one loop, whose start is known.
void markLoop(llvm::Loop &L, llvm::DILocation *Keyword);

// For a function whose iterators have been inlined and promoted. Leaves each loop one way back, and
// a test on the iterator itself in place of one on the option that `next` returned.
void untangleIterators(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

// Whether a phi or an exit of such a loop belongs to an iterator that steps whatever the body does.
bool followsIteratorAlone(const llvm::Instruction &I);

// The branch in the heading of a loop that ends it before its body runs, or null.
llvm::BranchInst *testInHeading(const llvm::Loop &L);

} // namespace mprof

#endif
