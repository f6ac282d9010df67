#include "pass/flang/Columns.h"

#include "pass/flang/DerivedTypes.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace mprof::flang {
namespace {

class Spreader {
public:
  Spreader(Function &F, const LoopInfo &Loops) {
    for (const llvm::Loop *L : Loops.getLoopsInPreorder())
      if (const llvm::Loop *General = generalVersionOf(*L, Loops))
        for (auto [Own, Other] : zip(L->getLoopsInPreorder(), General->getLoopsInPreorder()))
          GeneralVersions[Own] = Other;
    for (const Instruction &I : instructions(F)) {
      if (const DILocation *At = I.getDebugLoc())
        Taken.insert({At->getLine(), At->getColumn()});
      if (const auto *Slot = dyn_cast<AllocaInst>(&I); Slot && isAllocaPromotable(Slot))
        InRegisters.insert(Slot);
    }
  }

  const DILocation *ofLoop(const llvm::Loop &L, const DILocation *At) { return ofPart(At, &L, 0); }

  const DILocation *of(const Instruction &I, const llvm::Loop *Around, const DILocation *At) {
    if (standsApart(I))
      return ofPart(At, Around, ++Counts[{At, Around}]);
    return Around || Reserved.contains(At) ? ofPart(At, Around, 0) : At;
  }

  // The first loop of a statement keeps its position.
  void reserve(const llvm::Loop &L, const DILocation *At) {
    if (Reserved.insert(At).second)
      Parts[{At, original(&L), 0}] = At;
  }

private:
  // What will be in a register needs no position, nor do the parts of descriptors.
  bool standsApart(const Instruction &I) const {
    const auto *Range = dyn_cast<MemIntrinsic>(&I);
    const Value *Address = Range ? Range->getRawDest() : getLoadStorePointerOperand(&I);
    if (!Address)
      return isa<CallBase>(I) ? !isa<IntrinsicInst>(I) : I.mayReadOrWriteMemory();
    if (const auto *Field = dyn_cast<GEPOperator>(Address);
        Field && isDescriptor(Field->getSourceElementType()))
      return false;
    const auto *Slot = dyn_cast<AllocaInst>(getUnderlyingObject(Address));
    return !Slot ||
           !(InRegisters.contains(Slot) || (!Range && isDescriptor(Slot->getAllocatedType())));
  }

  const llvm::Loop *original(const llvm::Loop *L) const {
    return GeneralVersions.count(L) ? GeneralVersions.lookup(L) : L;
  }

  const DILocation *ofPart(const DILocation *At, const llvm::Loop *Around, unsigned Number) {
    const DILocation *&Part = Parts[{At, original(Around), Number}];
    if (Part)
      return Part;
    unsigned &Column = Last.try_emplace(At, At->getColumn()).first->second;
    while (Column < UINT16_MAX && !Taken.insert({At->getLine(), ++Column}).second)
      ;
    return Part = DILocation::get(At->getContext(), At->getLine(), Column, At->getScope());
  }

  DenseSet<std::pair<unsigned, unsigned>> Taken;
  DenseSet<const AllocaInst *> InRegisters;
  DenseSet<const DILocation *> Reserved;
  DenseMap<const DILocation *, unsigned> Last;
  DenseMap<const llvm::Loop *, const llvm::Loop *>
      GeneralVersions; // two versions of a loop get the same positions
  DenseMap<std::pair<const DILocation *, const llvm::Loop *>, unsigned> Counts;
  DenseMap<std::tuple<const DILocation *, const llvm::Loop *, unsigned>, const DILocation *> Parts;
};

} // namespace

const llvm::Loop *generalVersionOf(const llvm::Loop &L, const LoopInfo &Loops) {
  const BasicBlock *Own = L.getLoopPreheader(), *Top = Own ? Own->getSinglePredecessor() : nullptr;
  const auto *Choice = Top ? dyn_cast<BranchInst>(Top->getTerminator()) : nullptr;
  if (!Choice || !Choice->isConditional() || Choice->getSuccessor(0) != Own)
    return nullptr;
  const BasicBlock *Header = Choice->getSuccessor(1);
  if (!Loops.isLoopHeader(Header))
    Header = Header->getSingleSuccessor();
  const DebugLoc &At = L.getHeader()->getTerminator()->getDebugLoc();
  bool IsOtherVersion = Header && Header != L.getHeader() && Loops.isLoopHeader(Header) && At &&
                        Header->getTerminator()->getDebugLoc() == At &&
                        !Loops.getLoopFor(Header)->contains(Top) &&
                        (!Choice->getDebugLoc() || Choice->getDebugLoc() == At);
  return IsOtherVersion ? Loops.getLoopFor(Header) : nullptr;
}

LoopPositions spreadStatements(Function &F, const LoopInfo &Loops) {
  Spreader Columns(F, Loops);
  auto PositionOf = [](const Instruction &I) {
    const DILocation *At = I.getDebugLoc();
    return At && At->getLine() && !At->getInlinedAt() ? At : nullptr;
  };
  for (BasicBlock &BB : F)
    if (const DILocation *At = PositionOf(*BB.getTerminator()); At && Loops.isLoopHeader(&BB))
      Columns.reserve(*Loops.getLoopFor(&BB), At);

  LoopPositions Keywords;
  for (BasicBlock &BB : F) {
    const llvm::Loop *Around = Loops.getLoopFor(&BB);
    if (const DILocation *At = PositionOf(*BB.getTerminator()); At && Loops.isLoopHeader(&BB))
      Keywords[Around] = Columns.ofLoop(*Around, At);
    for (Instruction &I : BB)
      if (const DILocation *At = PositionOf(I); At && !isa<DbgInfoIntrinsic>(I))
        I.setDebugLoc(Columns.of(I, Around, At));
  }
  return Keywords;
}

} // namespace mprof::flang
