// Twins are IR blocks with the same code, as the inlined copies of one function have. The back end
// may merge them, and all that follows them, into the machine code of one.
#ifndef MEMPROF_PASS_DESCRIBE_TWINS_H
#define MEMPROF_PASS_DESCRIBE_TWINS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/BasicBlock.h"

#include <vector>

namespace mprof {

using Twins = llvm::SmallSetVector<const llvm::BasicBlock *, 4>;

bool areTwins(const llvm::BasicBlock &One, const llvm::BasicBlock &Other);

// If the blocks all branch alike, each group of their corresponding successors that are twins.
std::vector<Twins> twinsAfter(const Twins &Blocks);

} // namespace mprof

#endif
