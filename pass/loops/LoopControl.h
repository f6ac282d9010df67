// What steps a loop and what ends it.
#ifndef MEMPROF_PASS_LOOPS_LOOPCONTROL_H
#define MEMPROF_PASS_LOOPS_LOOPCONTROL_H

#include "llvm/ADT/SetVector.h"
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
  // Those that lead only to exit(), abort() or a throw, and so matter only if they are taken.
  llvm::ArrayRef<llvm::Loop::Edge> abnormalExits() const { return AbnormalExits; }
  // The induction that the loop's only test compares with a bound, or null.
  llvm::PHINode *counter() const { return Counter; }
  // If that variable lives in memory instead, the store that steps it.
  llvm::StoreInst *counterStore() const { return CounterStore; }

  // The most iterations in which any of its accesses can be made.
  uint64_t mostIterations() const;

  // Whether an induction gets its next value from a single step.
  bool isSteppedOnce(llvm::PHINode &Phi) const;

  // Whether it looks vectorised or unrolled.
  bool isReshaped() const;
  // How many of the source's iterations one of its own does, given the least step of an integer
  // there, and how many copies it has of an access.
  uint32_t iterationsInPass(uint64_t WrittenStep, unsigned Copies) const;
  // The least constant step of its integer inductions, or 0.
  uint64_t leastStep() const;

private:
  // The instructions of an expression, each with whether it may depend on inductions.
  using Visited = llvm::SmallSetVector<llvm::PointerIntPair<llvm::Instruction *, 1, bool>, 16>;

  void findExits();
  void findCounter(llvm::Value *Condition);
  void findCounterStore(llvm::Value *Variable);
  // Whether a value can be worked out without running the iterations before.
  bool isForeseeable(llvm::Value *Root, bool RootMayStep) const;
  llvm::Value *conditionOf(llvm::PHINode &Join) const;
  bool readsUnchangedMemory(llvm::Instruction &Reader, const Visited &Seen) const;
  bool precedesWrites(llvm::Instruction &Reader, const Visited &Seen) const;

  llvm::Loop &L;
  llvm::ScalarEvolution &Evolution;
  const llvm::DominatorTree &Dominators;
  llvm::Instruction *EarlyExit = nullptr;
  llvm::SmallVector<llvm::Loop::Edge, 1> AbnormalExits;
  llvm::PHINode *Counter = nullptr;
  llvm::StoreInst *CounterStore = nullptr;
};

// A loop's ID, which unrolling may leave on an exit and not on the latch; or null.
llvm::MDNode *metadataOf(const llvm::Loop &L);

bool isVectorised(const llvm::Loop &L);

} // namespace mprof

#endif
