// A cursor is a value whose next version is loaded through itself. It is a loop's phi, an argument
// of a recursive function or of one that is fed its own result, or a variable in memory.
#include "pass/describe/PointerChasing.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace mprof {
namespace {

constexpr size_t LongestSearch = 64; // values looked at for one cursor

// A call that returns a pointer counts too, like the increment of a std::map's iterator.
bool readsThroughOperand(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return isa<LoadInst>(I) || (Call && Call->getType()->isPointerTy() && Call->onlyReadsMemory() &&
                              !Call->doesNotAccessMemory());
}

// Conditions do not count: the processor predicts past them.
bool passesOn(const Instruction &I) {
  return readsThroughOperand(I) || isa<GetElementPtrInst>(I) || isa<CastInst>(I) ||
         isa<BinaryOperator>(I) || isa<PHINode>(I) || isa<SelectInst>(I) || isa<FreezeInst>(I);
}

// The value for which IsCursor holds and through which Next was loaded, or null. `Links` gains the
// values on the way.
const Value *cursorBehind(const Value *Next, const llvm::Loop *Within,
                          function_ref<bool(const Value *)> IsCursor,
                          SmallVectorImpl<const Value *> &Links, bool IsLoaded = false) {
  using Step = PointerIntPair<const Value *, 1, bool>; // with whether a load lies on the way
  SmallVector<Step, 16> Steps{Step(Next, IsLoaded)};
  SmallVector<size_t, 16> CameFrom{0};
  for (size_t Index = 0; Index < Steps.size() && Index < LongestSearch; ++Index) {
    const Value *V = Steps[Index].getPointer();
    bool Loaded = Steps[Index].getInt();
    if (IsCursor(V)) {
      if (!Loaded)
        continue;
      for (size_t Link = Index; Link; Link = CameFrom[Link])
        Links.push_back(Steps[Link].getPointer());
      return V;
    }
    const auto *I = dyn_cast<Instruction>(V);
    if (!I || !passesOn(*I) || (Within && !Within->contains(I)))
      continue;
    for (const Value *Operand : I->operand_values())
      if (Step S(Operand, Loaded || readsThroughOperand(*I));
          !isa<Constant>(Operand) && !is_contained(Steps, S)) {
        Steps.push_back(S);
        CameFrom.push_back(Index);
      }
  }
  return nullptr;
}

// As in `node = next(node)`.
bool isFedItsResult(const Argument &Parameter) {
  const Function *F = Parameter.getParent();
  SmallVector<const Value *> Links;
  return any_of(F->users(), [&](const User *U) {
    const auto *Call = dyn_cast<CallBase>(U);
    return Call && Call->getCalledFunction() == F && Parameter.getArgNo() < Call->arg_size() &&
           cursorBehind(
               Call->getArgOperand(Parameter.getArgNo()), nullptr,
               [&](const Value *V) { return V == Call; }, Links, true);
  });
}

void findCursors(const Instruction &I, const llvm::Loop *Around,
                 SmallVectorImpl<const Value *> &Cursors) {
  auto Try = [&](const Value *Next, const llvm::Loop *Within, auto IsCursor) {
    if (Next->getType()->isIntOrPtrTy())
      cursorBehind(Next, Within, IsCursor, Cursors);
  };
  auto IsLoadFrom = [](const Value *Variable) {
    return [Variable](const Value *V) {
      const auto *Load = dyn_cast<LoadInst>(V);
      return Load &&
             Load->getPointerOperand()->stripPointerCasts() == Variable->stripPointerCasts();
    };
  };
  if (isa<PHINode>(I) && Around && Around->getHeader() == I.getParent()) {
    for (const Value *Next : I.operand_values())
      Try(Next, Around, [&](const Value *V) { return V == &I; });
  } else if (const auto *Store = dyn_cast<StoreInst>(&I)) {
    Try(Store->getValueOperand(), Around, IsLoadFrom(Store->getPointerOperand()));
  } else if (const auto *Copy = dyn_cast<MemTransferInst>(&I)) {
    // A pointer of Fortran is a descriptor, which is copied whole.
    if (cursorBehind(Copy->getRawSource(), Around, IsLoadFrom(Copy->getRawDest()), Cursors, true))
      Cursors.push_back(Copy->getRawSource());
  } else if (const auto *Call = dyn_cast<CallBase>(&I)) {
    if (Call->getCalledFunction() == I.getFunction())
      for (const Argument &Parameter : I.getFunction()->args())
        Try(Call->getArgOperand(Parameter.getArgNo()), nullptr,
            [&](const Value *V) { return V == &Parameter; });
  } else if (isa<ReturnInst>(I) && I.getNumOperands()) {
    for (const Argument &Parameter : I.getFunction()->args())
      Try(I.getOperand(0), nullptr,
          [&](const Value *V) { return V == &Parameter && isFedItsResult(Parameter); });
  }
}

} // namespace

DenseSet<const Value *> findChasedValues(Function &F, const LoopInfo &Loops) {
  SmallVector<const Value *, 16> Pending;
  for (const Instruction &I : instructions(F))
    findCursors(I, Loops.getLoopFor(I.getParent()), Pending);

  // The loads of an inner loop are independent of each other, though they all wait for the cursor,
  // unless they lead to its next version.
  auto LoopOf = [&](const Value *V) {
    const auto *I = dyn_cast<Instruction>(V);
    return I ? Loops.getLoopFor(I->getParent()) : nullptr;
  };
  DenseSet<const Value *> Chased;
  while (!Pending.empty()) {
    const Value *V = Pending.pop_back_val();
    if (Chased.insert(V).second)
      for (const User *U : V->users())
        if (passesOn(*cast<Instruction>(U)) && LoopOf(U) == LoopOf(V))
          Pending.push_back(U);
  }
  return Chased;
}

} // namespace mprof
