// The rest of the pass knows code by its position in the source, and flang gives a whole statement
// one position and its loops none. This adds what clang would have emitted. It changes only
// metadata, so the program is compiled as it would have been.
#ifndef MEMPROF_PASS_FLANG_MARKS_H
#define MEMPROF_PASS_FLANG_MARKS_H

#include "pass/flang/Statements.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

namespace mprof::flang {

// For a module as flang made it.
void addMarks(llvm::Module &M, Statements &Source);

// Where flang has made two versions of a loop, leaves the one that was written, and the other
// unreachable.
void keepGeneralVersions(llvm::Function &F);

// Whether flang made a loop for an array assignment or an intrinsic.
bool isArrayOperation(const llvm::Loop &L);

// The store that gives the variable of a `do` each of its values, if that is in memory; or null.
llvm::StoreInst *counterStoreOf(const llvm::Loop &L);

// Whether a stack slot is no variable of the source, but holds a value or a descriptor for a while.
bool isTemporary(const llvm::AllocaInst &Slot);

} // namespace mprof::flang

#endif
