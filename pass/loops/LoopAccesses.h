// The accesses that one iteration of a loop may make, those of its callees included.
#ifndef MEMPROF_PASS_LOOPS_LOOPACCESSES_H
#define MEMPROF_PASS_LOOPS_LOOPACCESSES_H

#include "pass/loops/Positions.h"
#include "pass/loops/Reductions.h"

#include "llvm/IR/PassManager.h"

#include <deque>

namespace mprof {

// A call that leads from the loop towards an access.
struct CallPath {
  const llvm::CallBase *Call;
  const CallPath *Caller; // null if the call is in the loop's own function
};

// A value in the loop's own function, or in one call of a callee.
using PathValue = std::pair<const llvm::Value *, const CallPath *>;

// The value that a callee's parameter stands for; any other value is returned as it is.
PathValue passedValue(PathValue V);
// The variable, block or pointer that an address is computed from, as far out as that is known.
PathValue underlyingObject(PathValue Pointer);
// Whether two such objects may share bytes.
bool mayOverlap(const llvm::Value *A, const llvm::Value *B);

struct LoopAccess {
  const llvm::Instruction *At;
  PathValue Pointer, Object;
  llvm::Type *Moved; // null for a range of bytes
  uint64_t Size;     // 0 if only known at run time
  mprof_operator Reduction;
  bool IsStore;
  bool IsCertain; // happens exactly once in each iteration
  bool IsNested;  // lies in an inner loop
  bool IsFresh;   // to an object that lives for one iteration at most
};

class LoopAccesses {
public:
  // `Allocated` are the stack variables whose lifetimes start within the loop.
  LoopAccesses(const llvm::Loop &L, const llvm::SmallPtrSetImpl<const llvm::Value *> &Allocated,
               ReductionHalves &Halves, llvm::FunctionAnalysisManager &Analyses);

  std::vector<LoopAccess> All; // in the order in which they run
  bool IsTruncated = false;    // a callee's accesses are missing, though it may be inlined
  bool HasUnknownReader = false, HasUnknownWriter = false;
  bool HasCalls = false;
  std::string ThreadLocal; // the name of thread-local data that the loop uses

private:
  struct Surroundings {
    const CallPath *Path;
    unsigned Depth;
    bool IsCertain, IsNested;
  };
  void visit(llvm::Instruction &I, Surroundings Around);
  void visitCall(llvm::CallBase &Call, Surroundings Around);
  void add(llvm::Instruction &I, llvm::Value *Pointer, llvm::Type *Moved, bool IsStore,
           Surroundings Around);
  bool isFresh(PathValue Object) const;

  const llvm::Loop &L;
  const llvm::SmallPtrSetImpl<const llvm::Value *> &Allocated;
  ReductionHalves &Halves;
  llvm::FunctionAnalysisManager &Analyses;
  std::deque<CallPath> Paths;
  unsigned Visited = 0;
};

// The positions that an access would have if its callees were inlined.
PositionChain chainOf(const LoopAccess &Access);

} // namespace mprof

#endif
