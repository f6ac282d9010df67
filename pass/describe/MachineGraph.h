// Takes down the stretches of each function just before the back end prints it. An object file
// would not tell where a jump table leads, or what in a frame is a spill.
#ifndef MEMPROF_PASS_DESCRIBE_MACHINEGRAPH_H
#define MEMPROF_PASS_DESCRIBE_MACHINEGRAPH_H

#include "pass/describe/CompiledFunction.h"

#include "llvm/IR/BasicBlock.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/ValueMap.h"

namespace mprof {

// Its instructions have no offsets, sizes or accesses yet. Each has been given its position in
// `Code`, from 1, as its line number, so that it can be found in the object file.
struct MachineGraph : CompiledFunction {
  // From an instruction that falls into an aligned block, to the stretch of the padding between.
  llvm::DenseMap<uint32_t, uint32_t> PaddingAfter;
};

// To be filled with the back end's passes. Each IR instruction's line must be its SourceIndex.
class GraphRecorder : public llvm::legacy::PassManager {
public:
  explicit GraphRecorder(llvm::ArrayRef<llvm::Function *> Functions);
  void add(llvm::Pass *Added) override;

  struct ForgetReplaced : llvm::ValueMapConfig<const llvm::BasicBlock *> {
    enum { FollowRAUW = false };
  };
  using OriginMap = llvm::ValueMap<const llvm::BasicBlock *, SourceIndex, ForgetReplaced>;

  OriginMap Origins;
  llvm::DenseMap<const llvm::Function *, MachineGraph> Graphs;
};

} // namespace mprof

#endif
