#include "pass/loops/DoLoops.h"

#include "pass/flang/Marks.h"
#include "pass/loops/Clauses.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace mprof {
namespace {

bool hasAssumedSize(const flang::Designator &Data) {
  const auto *Array = dyn_cast_or_null<DICompositeType>(Data.Variable->getType());
  if (!isa<Argument>(Data.Root) || !Array || Array->getTag() != dwarf::DW_TAG_array_type)
    return false;
  DINodeArray Dimensions = Array->getElements();
  const auto *Outermost =
      Dimensions.empty() ? nullptr : dyn_cast<DISubrange>(Dimensions[Dimensions.size() - 1]);
  return !Outermost || !Outermost->getRawCountNode();
}

// In bytes; 0 if some bound is only known at run time.
uint64_t declaredSize(const DIType *Type) {
  const auto *Array = dyn_cast_or_null<DICompositeType>(Type);
  if (!Array || Array->getTag() != dwarf::DW_TAG_array_type)
    return Type ? Type->getSizeInBits() / 8 : 0;
  uint64_t Size = declaredSize(Array->getBaseType());
  for (const DINode *Dimension : Array->getElements()) {
    const auto *Range = dyn_cast<DISubrange>(Dimension);
    const auto *Count =
        Range ? mdconst::dyn_extract_or_null<ConstantInt>(Range->getRawCountNode()) : nullptr;
    Size *= Count ? Count->getZExtValue() : 0;
  }
  return Size;
}

} // namespace

DoLoop::DoLoop(const llvm::Loop &L, flang::Statements &Source)
    : L(L), F(*L.getHeader()->getParent()), Source(Source), Types(*F.getParent()), Finder(Types),
      File(L.getStartLoc()->getFile()), First(L.getStartLoc().getLine()),
      Last(Source.endOfStatement(File, pointOf(L.getLocRange().getEnd()).first)),
      Counter(flang::isArrayOperation(L) ? "" : Source.counterAt(File, First)) {}

StringRef DoLoop::obstacle() const {
  if (flang::isArrayOperation(L))
    return "it is part of an array operation; write that as a do loop";
  if (!Source.canRead(File))
    return "its source could not be read when compiling, to see whether OpenMP takes it";
  if (Source.followsDirective(File, First))
    return "it already has an OpenMP directive";
  const llvm::Loop *Outer = L.getParentLoop();
  if (Counter.empty() || (Outer && pointOf(Outer->getStartLoc()).first == First) ||
      F.getSubprogram()->getUnit()->getEmissionKind() != DICompileUnit::FullDebug)
    return "OpenMP needs it written as a do with a counter, such as do i = first, last";
  for (; Outer; Outer = Outer->getParentLoop())
    if (Source.isConcurrent(File, pointOf(Outer->getStartLoc()).first))
      return "it lies in a do concurrent";
  return Source.isPure(*F.getSubprogram()) ? "a pure procedure can have no directive" : "";
}

bool DoLoop::isInHeading(StringRef Name) const {
  return Source.mentions(File, First, Source.endOfStatement(File, First), Name);
}

bool DoLoop::mayBeReadAfter(const StoreInst &Step) const {
  const Value *Variable = Step.getPointerOperand();
  auto KeepsAddress = [&](const User *By) {
    return isa<InsertValueInst>(By) || (isa<StoreInst>(By) && By->getOperand(0) == Variable);
  };
  if (!isa<AllocaInst>(Variable) || any_of(Variable->users(), KeepsAddress))
    return true;
  SmallVector<BasicBlock *> Exits;
  L.getExitBlocks(Exits);
  SmallSetVector<const BasicBlock *, 8> Reached(Exits.begin(), Exits.end());
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const auto Use = find_if(*Reached[Next], [&](const Instruction &I) {
      bool LeavesLastValue = isa<StoreInst>(I) && I.getOperand(0) == Step.getValueOperand();
      return is_contained(I.operands(), Variable) && !LeavesLastValue;
    });
    if (Use == Reached[Next]->end())
      Reached.insert(succ_begin(Reached[Next]), succ_end(Reached[Next]));
    else if (!isa<StoreInst>(*Use))
      return true;
  }
  return false;
}

// A `use` may have renamed a variable, and then the loop does not spell its name.
bool DoLoop::canName(const flang::Designator &Data) const {
  if (!flang::isOwnVariable(Data) || hasAssumedSize(Data) || isInHeading(Data.Name) ||
      !Source.mentions(File, First, Last, Data.Name))
    return false;
  const auto *Global = dyn_cast<GlobalVariable>(Data.Root);
  return Global ? !Global->isConstant() && !Global->isThreadLocal()
                : !isa<AllocaInst>(Data.Root) || !L.contains(cast<Instruction>(Data.Root));
}

LoopVariable DoLoop::objectFor(const flang::Designator &Data) const {
  const DIType *Type = Data.Variable->getType();
  const auto *Local = dyn_cast<AllocaInst>(Data.Root);
  llvm::Type *Stored = Local && Local->isStaticAlloca() ? Local->getAllocatedType() : nullptr;
  uint64_t Size =
      Stored ? F.getParent()->getDataLayout().getTypeAllocSize(Stored) : declaredSize(Type);
  // The copies of an allocatable array lie on the heap.
  const auto *Array = dyn_cast_or_null<DICompositeType>(Type);
  bool IsAllocatable = Array && Array->getRawAllocated();
  bool IsUsedOutside = !isa<AllocaInst>(Data.Root) ||
                       any_of(Data.Root->users(),
                              [&](const User *By) { return !L.contains(cast<Instruction>(By)); });
  bool HasComponents = Finder.selectionAt(Data).Element;
  uint32_t Flags = typeFlags(Type) | MPROF_SCALAR_IN_MEMORY |
                   (IsUsedOutside ? MPROF_SCALAR_USED_OUTSIDE : 0) |
                   (HasComponents ? MPROF_SCALAR_AGGREGATE | MPROF_SCALAR_NOT_ONLY_REDUCED : 0);
  return {MPROF_SCALAR_OBJECT,
          MPROF_OPERATOR_NONE,
          Data.Variable,
          nullptr,
          Data.Name,
          Data.Name,
          Flags,
          IsAllocatable               ? 0
          : Size && Size < UINT32_MAX ? uint32_t(Size)
                                      : UINT32_MAX};
}

// What the loop's own code loads, stores or passes to a procedure.
std::vector<flang::Designator> DoLoop::dataUsed() const {
  std::vector<flang::Designator> Used;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB)
      if (const Value *Address = getLoadStorePointerOperand(&I))
        Used.push_back(Finder.of(Address, F));
      else if (const auto *Call = dyn_cast<CallBase>(&I))
        for (const Value *Passed : Call->args())
          if (Passed->getType()->isPointerTy())
            Used.push_back(Finder.passedAs(Passed, F));
  return Used;
}

std::vector<LoopVariable> DoLoop::variablesInMemory(const LoopAccesses &Accesses) const {
  std::vector<LoopVariable> Found;
  if (const StoreInst *Step = flang::counterStoreOf(L);
      Step && !Counter.empty() && mayBeReadAfter(*Step))
    Found.push_back({MPROF_SCALAR_INDUCTION, MPROF_OPERATOR_NONE, nullptr, nullptr, Counter,
                     "lastprivate(" + Counter + ")", 0, 0});

  // A clause does not reach into procedures that name a variable themselves.
  StringSet<> Seen, NotOnlyReduced;
  for (const LoopAccess &Access : Accesses.All) {
    flang::Designator Data = Finder.of(Access.Pointer.first, *Access.At->getFunction());
    if (Access.Pointer.second &&
        (isa_and_nonnull<Constant>(Data.Root) || flang::isHostAssociated(Data)))
      Seen.insert(Data.Name);
    if (Access.Pointer.second)
      Data = Finder.of(Access.Object.first, F);
    if (!Access.Reduction && !Finder.isDescriptor(Data))
      NotOnlyReduced.insert(Data.Name);
  }
  for (const flang::Designator &Data : dataUsed()) {
    if (!canName(Data) || !Seen.insert(Data.Name).second)
      continue;
    Found.push_back(objectFor(Data));
    Found.back().Flags |= NotOnlyReduced.contains(Data.Name) ? MPROF_SCALAR_NOT_ONLY_REDUCED : 0;
  }
  return Found;
}

} // namespace mprof
