// Calls and functions in which threads hand each other work.
#ifndef MEMPROF_PASS_SURVEY_SYNCHRONISATION_H
#define MEMPROF_PASS_SURVEY_SYNCHRONISATION_H

#include "memprof/contract.h"

#include "llvm/IR/InstrTypes.h"

namespace mprof {

// Whether the call, to a function that was not rebuilt, may let another thread go on.
bool mayRelease(const llvm::CallBase &Call);

// A row of synchronisation.def.
struct SyncCall {
  mprof_sync Before = MPROF_SYNC_NOTHING, After = MPROF_SYNC_NOTHING;
  llvm::Value *Argument = nullptr;
  bool ReturnsHandle = false; // in the second half of its result, and not through an argument
};

SyncCall syncOf(const llvm::CallBase &Call);

// The body of an OpenMP region runs between two barriers, and that of a task before one.
bool isOpenMPRegion(const llvm::Function &F);
bool isOpenMPTask(const llvm::Function &F);

} // namespace mprof

#endif
