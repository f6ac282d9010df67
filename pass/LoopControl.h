// What steps a loop and what ends it.
#ifndef MEMPROF_PASS_LOOPCONTROL_H
#define MEMPROF_PASS_LOOPCONTROL_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"

#include <optional>

namespace mprof {

class LoopControl {
public:
  LoopControl(llvm::Loop &L, llvm::ScalarEvolution &Evolution,
              const llvm::DominatorTree &Dominators);

  // Whether a phi of the header moves by the same amount in each iteration.
  bool isInduction(llvm::PHINode &Phi) const;
  // That amount if it is a constant; in bytes for a pointer.
  std::optional<int64_t> stepOf(llvm::PHINode &Phi) const;

  // A branch by which what one iteration finds can cancel the later ones, or null.
  llvm::Instruction *earlyExit() const { return EarlyExit; }
  // The induction that the loop's only test compares with a bound, or null.
  llvm::PHINode *counter() const { return Counter; }

  // Whether it was written as a `for`.
  bool isFor() const;
  // The flags that say what the optimiser has done to its iterations.
  uint32_t reshaping() const;

private:
  void findExits();
  llvm::PHINode *comparedInduction(llvm::Value *Condition) const;
  // Whether a value can be worked out without running the iterations before.
  bool isForeseeable(llvm::Value *V, bool MayStep, unsigned Depth = 0) const;
  bool readsUnchangedMemory(llvm::Instruction &Reader) const;

  llvm::Loop &L;
  llvm::ScalarEvolution &Evolution;
  const llvm::DominatorTree &Dominators;
  llvm::Instruction *EarlyExit = nullptr;
  llvm::PHINode *Counter = nullptr;
};

} // namespace mprof

#endif
