#include "pass/loops/WrittenAccesses.h"

#include "pass/loops/LoopControl.h"
#include "pass/loops/Reductions.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace mprof {
namespace {

// These bound the time that we take.
constexpr unsigned DeepestCall = 4, LongestCallee = 256, MostAccesses = 1024;

enum Role : char { Keyword = 'K', Reads = 'R', Writes = 'W', Calls = 'C' };

std::string keyOf(Role Of, const DILocation *At) {
  return At ? (Twine(char(Of)) + At->getFilename() + ":" + Twine(At->getLine()) + ":" +
               Twine(At->getColumn()))
                  .str()
            : "";
}

struct LoopAccess {
  const Value *Object;
  const Type *Moved; // null for a range of bytes
  bool IsStore, IsFixed;
  WrittenAccesses::Trail Trail;
};

// The optimiser can only remove a load for the sake of a store if it knows that the two meet.
bool mayMeet(const LoopAccess &Load, const LoopAccess &Store) {
  if (Load.Object == Store.Object)
    return true;
  return !Load.IsFixed && !(isIdentifiedObject(Load.Object) && isIdentifiedObject(Store.Object)) &&
         (!Load.Moved || !Store.Moved || Load.Moved == Store.Moved);
}

// A loop's accesses, with those of the callees that may be inlined into it.
class LoopAccessFinder {
public:
  explicit LoopAccessFinder(const llvm::Loop &L) : L(L) {
    for (const BasicBlock *BB : L.blocks())
      for (const Instruction &I : *BB)
        visit(I);
  }

  std::vector<LoopAccess> Found;

private:
  void visit(const Instruction &I) {
    if (Found.size() >= MostAccesses)
      return;
    if (const auto *Load = dyn_cast<LoadInst>(&I)) {
      add(I, Load->getPointerOperand(), Load->getType(), false);
    } else if (const auto *Store = dyn_cast<StoreInst>(&I)) {
      add(I, Store->getPointerOperand(), Store->getValueOperand()->getType(), true);
    } else if (const auto *Range = dyn_cast<MemIntrinsic>(&I)) {
      add(I, Range->getDest(), nullptr, true);
      if (const auto *Copy = dyn_cast<MemTransferInst>(Range))
        add(I, Copy->getSource(), nullptr, false);
    } else if (const auto *Call = dyn_cast<CallBase>(&I)) {
      const Function *Callee = Call->getCalledFunction();
      if (!Callee || Path.size() == DeepestCall || Callee->size() > LongestCallee ||
          Callee->hasFnAttribute(Attribute::NoInline))
        return;
      Path.push_back(Call);
      for (const Instruction &Inner : instructions(*Callee))
        visit(Inner);
      Path.pop_back();
    }
  }

  void add(const Instruction &I, const Value *Pointer, const Type *Moved, bool IsStore) {
    const Value *Object = getUnderlyingObject(Pointer),
                *Base = Pointer->stripInBoundsConstantOffsets();
    size_t Depth = Path.size();
    for (; Depth && isa<Argument>(Object); --Depth) {
      const Value *Passed = Path[Depth - 1]->getArgOperand(cast<Argument>(Object)->getArgNo());
      Base = Base == Object ? Passed->stripInBoundsConstantOffsets() : nullptr;
      Object = getUnderlyingObject(Passed);
    }
    // Small variables, such as iterators, go to registers in the source view too.
    const auto *Local = dyn_cast<AllocaInst>(Object);
    if (!I.getDebugLoc() ||
        (Local && (Depth || (Base == Object && !Local->getAllocatedType()->isArrayTy()))))
      return;
    bool IsFixed = Base && (isa<Constant>(Base) || (!Depth && L.isLoopInvariant(Base)));
    LoopAccess &New = Found.emplace_back(LoopAccess{Object, Moved, IsStore, IsFixed, {}});
    New.Trail.push_back(keyOf(IsStore ? Writes : Reads, I.getDebugLoc()));
    for (const CallBase *Call : Path)
      New.Trail.push_back(keyOf(Calls, Call->getDebugLoc()));
  }

  const llvm::Loop &L;
  SmallVector<const CallBase *, DeepestCall> Path;
};

// Unrolling can turn `sign = -sign` into a constant, and `x = a[i] - x` into a sum.
bool hasRecurrence(llvm::Loop &L, Function &F, FunctionAnalysisManager &Analyses) {
  LoopControl Control(L, Analyses.getResult<ScalarEvolutionAnalysis>(F),
                      Analyses.getResult<DominatorTreeAnalysis>(F));
  return any_of(L.getHeader()->phis(), [&](PHINode &Phi) {
    return any_of(Phi.users(), [&](User *Use) { return L.contains(cast<Instruction>(Use)); }) &&
           !Control.isInduction(Phi) && !reductionOf(Phi, L);
  });
}

// Whether it ends an `x += y` that has left an inner loop. The load then has no position.
bool isHoistedUpdate(const Instruction &I, const llvm::Loop &L) {
  const auto *Store = dyn_cast<StoreInst>(&I);
  return Store && isa<Instruction>(Store->getPointerOperand()) &&
         any_of(Store->getPointerOperand()->users(), [&](const User *Use) {
           const auto *Load = dyn_cast<LoadInst>(Use);
           return Load && !Load->getDebugLoc() && L.contains(Load);
         });
}

} // namespace

void WrittenAccesses::note(Function &F, FunctionAnalysisManager &Analyses) {
  for (llvm::Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    std::vector<Trail> &Needed = ByLoop[keyOf(Keyword, L->getStartLoc())];
    if (hasRecurrence(*L, F, Analyses)) {
      Needed.emplace_back();
      continue;
    }
    std::vector<LoopAccess> Accesses = LoopAccessFinder(*L).Found;
    for (LoopAccess &Each : Accesses)
      if (Each.IsStore || any_of(Accesses, [&](const LoopAccess &Other) {
            return Other.IsStore && mayMeet(Each, Other);
          }))
        Needed.push_back(std::move(Each.Trail));
  }
}

bool WrittenAccesses::isLostFrom(const llvm::Loop &L) const {
  auto Needed = ByLoop.find(keyOf(Keyword, L.getStartLoc()));
  if (Needed == ByLoop.end())
    return false;
  StringSet<> Present;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB) {
      if (isa<CallBase>(I) && !isa<IntrinsicInst>(I))
        Present.insert(keyOf(Calls, I.getDebugLoc()));
      if (I.mayReadFromMemory())
        Present.insert(keyOf(Reads, I.getDebugLoc()));
      if (I.mayWriteToMemory())
        Present.insert(keyOf(Writes, I.getDebugLoc()));
      if (isHoistedUpdate(I, L))
        Present.insert(keyOf(Reads, I.getDebugLoc()));
    }
  return any_of(Needed->second, [&](const Trail &Keys) {
    return none_of(Keys, [&](const std::string &Key) { return Present.count(Key); });
  });
}

} // namespace mprof
