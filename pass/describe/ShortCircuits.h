// The optimiser joins conditions into one branch, and the back end may part them again. The later
// tests then run less often than their block, and need blocks of their own to be counted.
#ifndef MEMPROF_PASS_DESCRIBE_SHORTCIRCUITS_H
#define MEMPROF_PASS_DESCRIBE_SHORTCIRCUITS_H

#include "llvm/IR/Instructions.h"

namespace mprof {

// Gives each operand of a branch's condition a test of its own, if they are as many as the back end
// made. The branch keeps the first.
void splitShortCircuit(llvm::BranchInst &Branch, unsigned MachineTests);

// The block of the next test that was split off from the same branch, or null.
const llvm::BasicBlock *nextSplitTest(const llvm::BasicBlock &BB);

} // namespace mprof

#endif
