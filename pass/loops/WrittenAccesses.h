// The optimiser can hide a dependence by removing the accesses that show it: `a[i] = a[i - 1] + 1`
// becomes a counter. So before it starts we note which accesses each loop's verdict rests on.
#ifndef MEMPROF_PASS_LOOPS_WRITTENACCESSES_H
#define MEMPROF_PASS_LOOPS_WRITTENACCESSES_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/PassManager.h"

namespace mprof {

class WrittenAccesses {
public:
  // Notes the loops of a function whose scalars have just been promoted.
  void note(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);
  // Whether an optimised loop has lost any access that was noted for it.
  bool isLostFrom(const llvm::Loop &L) const;

  // An access's position and kind, then those of the calls that lead to it. One must remain.
  using Trail = std::vector<std::string>;

private:
  llvm::StringMap<std::vector<Trail>> ByLoop;
};

} // namespace mprof

#endif
