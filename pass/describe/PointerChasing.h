// Finds addresses that cannot be known until an earlier load of the same kind has finished.
#ifndef MEMPROF_PASS_DESCRIBE_POINTERCHASING_H
#define MEMPROF_PASS_DESCRIBE_POINTERCHASING_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/LoopInfo.h"

namespace mprof {

// The cursors of walks such as `node = node->next` and `i = next[i]`, and what follows from them.
llvm::DenseSet<const llvm::Value *> findChasedValues(llvm::Function &F,
                                                     const llvm::LoopInfo &Loops);

} // namespace mprof

#endif
