#include "pass/loops/LoopAccesses.h"

#include "pass/loops/Origins.h"
#include "pass/support/Library.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace mprof {
namespace {

// These bound the time that we take.
constexpr unsigned DeepestCall = 4, MostVisited = 8192, MostAccesses = 1024;

} // namespace

PathValue passedValue(PathValue V) {
  while (const auto *Parameter = dyn_cast<Argument>(V.first)) {
    if (!V.second || Parameter->hasByValAttr())
      break;
    V = {V.second->Call->getArgOperand(Parameter->getArgNo()), V.second->Caller};
  }
  return V;
}

PathValue underlyingObject(PathValue Pointer) {
  for (;;) {
    SmallVector<const Value *, 2> Objects;
    getUnderlyingObjects(Pointer.first, Objects, nullptr, /*MaxLookup=*/0);
    PathValue Object = {Objects.size() == 1 ? Objects.front() : getUnderlyingObject(Pointer.first),
                        Pointer.second};
    Pointer = passedValue(Object);
    if (Pointer == Object)
      return Object;
  }
}

bool mayOverlap(const Value *A, const Value *B) {
  auto IsBeyondCaller = [](const Value *Own, const Value *Other) {
    return isIdentifiedFunctionLocal(Own) && isa<Argument>(Other);
  };
  return A == B || !((isIdentifiedObject(A) && isIdentifiedObject(B)) || IsBeyondCaller(A, B) ||
                     IsBeyondCaller(B, A));
}

PositionChain chainOf(const LoopAccess &Access) {
  PositionChain Chain = chainOf(Access.At->getDebugLoc());
  for (const CallPath *Path = Access.Pointer.second; Path; Path = Path->Caller)
    Chain.append(chainOf(Path->Call->getDebugLoc()));
  return Chain;
}

LoopAccesses::LoopAccesses(const llvm::Loop &L, const SmallPtrSetImpl<const Value *> &Allocated,
                           ReductionHalves &Halves, FunctionAnalysisManager &Analyses)
    : L(L), Allocated(Allocated), Halves(Halves), Analyses(Analyses) {
  Function &F = *L.getHeader()->getParent();
  auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  LoopBlocksRPO Order(Loops.getLoopFor(L.getHeader()));
  Order.perform(&Loops);
  for (BasicBlock *BB : Order) {
    bool IsNested = Loops.getLoopFor(BB) != &L;
    bool IsCertain = !IsNested && L.getLoopLatch() && Dominators.dominates(BB, L.getLoopLatch());
    for (Instruction &I : *BB)
      visit(I, {nullptr, 0, IsCertain, IsNested});
  }
}

void LoopAccesses::visit(Instruction &I, Surroundings Around) {
  if (auto *Load = dyn_cast<LoadInst>(&I)) {
    add(I, Load->getPointerOperand(), Load->getType(), false, Around);
  } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
    add(I, Store->getPointerOperand(), Store->getValueOperand()->getType(), true, Around);
  } else if (auto *Range = dyn_cast<MemIntrinsic>(&I)) {
    if (auto *Copy = dyn_cast<MemTransferInst>(Range))
      add(I, Copy->getRawSource(), nullptr, false, Around);
    add(I, Range->getRawDest(), nullptr, true, Around);
  } else if (auto *Call = dyn_cast<CallBase>(&I)) {
    visitCall(*Call, Around);
  }
  HasUnknownWriter |= I.isAtomic() || I.isVolatile();
}

void LoopAccesses::visitCall(CallBase &Call, Surroundings Around) {
  if (Call.isDebugOrPseudoInst() || Call.doesNotReturn() || isBookkeeping(Call))
    return;
  for (const Value *Passed : Call.args())
    if (Passed->getType()->isPointerTy() && ThreadLocal.empty())
      ThreadLocal = threadLocalName(getUnderlyingObject(Passed));
  Function *Callee = Call.getCalledFunction();
  bool HasBody = Callee && !Callee->isDeclaration() && Callee->arg_size() <= Call.arg_size();
  if (!HasBody || Around.Depth == DeepestCall || Visited > MostVisited) {
    HasCalls |= !Call.doesNotAccessMemory();
    IsTruncated |= HasBody || Call.isIndirectCall();
    if (!touchesNoMemory(Call))
      (writesNoMemory(Call) ? HasUnknownReader : HasUnknownWriter) = true;
    return;
  }
  const CallPath *Path = &Paths.emplace_back(CallPath{&Call, Around.Path});
  auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(*Callee);
  auto &Loops = Analyses.getResult<LoopAnalysis>(*Callee);
  SmallVector<BasicBlock *, 1> Returns;
  for (BasicBlock &BB : *Callee)
    if (isa<ReturnInst>(BB.getTerminator()))
      Returns.push_back(&BB);
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(Callee)) {
    bool IsNested = Around.IsNested || Loops.getLoopFor(BB);
    bool IsCertain = Around.IsCertain && !IsNested && all_of(Returns, [&](BasicBlock *Return) {
                       return Dominators.dominates(BB, Return);
                     });
    for (Instruction &I : *BB) {
      Visited += !I.isDebugOrPseudoInst();
      visit(I, {Path, Around.Depth + 1, IsCertain, IsNested});
    }
  }
}

bool LoopAccesses::isFresh(PathValue Object) const {
  auto [Origin, Path] = Object;
  if (isNoAliasCall(Origin))
    return Path || L.contains(cast<Instruction>(Origin));
  return Path ? isa<AllocaInst, Argument>(Origin) : Allocated.count(Origin);
}

void LoopAccesses::add(Instruction &I, Value *Pointer, Type *Moved, bool IsStore,
                       Surroundings Around) {
  if (All.size() == MostAccesses) {
    IsTruncated = HasUnknownWriter = true;
    return;
  }
  PathValue Object = underlyingObject({Pointer, Around.Path});
  if (ThreadLocal.empty())
    ThreadLocal = threadLocalName(Object.first);
  uint64_t Size = 0;
  if (Moved)
    Size = I.getModule()->getDataLayout().getTypeStoreSize(Moved);
  else if (auto *Length = dyn_cast<ConstantInt>(cast<MemIntrinsic>(I).getLength()))
    Size = Length->getZExtValue();
  All.push_back({&I, PathValue(Pointer, Around.Path), Object, Moved, Size, Halves.operatorOf(I),
                 IsStore, Around.IsCertain, Around.IsNested, isFresh(Object)});
}

} // namespace mprof
