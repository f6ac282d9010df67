// Only the plan's blocks are counted at run time, and the back end copies, merges and splits them.
// This works out how often each stretch runs, in terms of those counts.
#ifndef MEMPROF_PASS_DESCRIBE_MACHINEFLOW_H
#define MEMPROF_PASS_DESCRIBE_MACHINEFLOW_H

#include "pass/describe/CompiledFunction.h"
#include "pass/describe/Equations.h"
#include "pass/plan/Plan.h"

namespace mprof {

// An IR instruction, and the index of its block in the plan.
struct SourceInstruction {
  const llvm::Instruction *At;
  uint32_t Block;
};

// By SourceIndex.
std::vector<SourceInstruction> listSources(const Plan &P,
                                           llvm::ArrayRef<const llvm::Instruction *> Originals);

// By stretch.
std::vector<BlockSum> countStretches(const Plan &P, llvm::ArrayRef<SourceInstruction> Sources,
                                     const CompiledFunction &Compiled);

} // namespace mprof

#endif
