#include "pass/prepare/SourceView.h"
#include "pass/flang/Marks.h"

#include "pass/prepare/Iterators.h"
#include "pass/support/Compat.h"
#include "pass/support/VariableNames.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace mprof {
namespace {

constexpr StringLiteral SourceViewAttribute = "mprof-source-view";
constexpr unsigned LongestAccessor = 32; // in instructions
constexpr unsigned LongestAdapter = 192;
constexpr unsigned DeepestAccessor = 64; // in calls; bounds our own recursion

// The functions that the user wrote as such stay in the tree, however short they are.
bool looksLikeAccessor(const Function &F) {
  if (F.isInterposable() || (F.hasFnAttribute(Attribute::NoInline) && !F.hasOptNone()))
    return false;
  const DISubprogram *Source = F.getSubprogram();
  if (!Source)
    return F.hasLinkOnceODRLinkage() &&
           (hasPrefix(F.getName(), "_ZN") || hasPrefix(F.getName(), "_ZSt"));
  if (isFromLibrary(Source->getFile()))
    return true;
  StringRef Name = Source->getName();
  const auto *Class = dyn_cast_or_null<DICompositeType>(Source->getScope());
  if (Name == "operator()" && (!Class || Class->getName().empty()))
    return false; // a lambda
  bool IsConstructor = Class && Class->getName().split('<').first == Name.ltrim('~');
  bool IsGetter = Class && !F.getReturnType()->isVoidTy();
  return !F.hasExternalLinkage() && (hasPrefix(Name, "operator") || IsConstructor || IsGetter);
}

bool isAlwaysInlined(Function &F) {
  return F.hasFnAttribute(Attribute::AlwaysInline) && !F.isPresplitCoroutine() &&
         isInlineViable(F).isSuccess();
}

// An intrinsic may throw, as the one that resumes a coroutine does, or look at the stack.
bool needsItsFrame(const Instruction &I) {
  const auto *Builtin = dyn_cast<IntrinsicInst>(&I);
  if (!Builtin)
    return isa<CallBase>(I);
  return Builtin->mayThrow() || Builtin->getIntrinsicID() == Intrinsic::frameaddress ||
         Builtin->getIntrinsicID() == Intrinsic::returnaddress;
}

bool isTrivial(Function &F) {
  unsigned Length = 0;
  for (Instruction &I : instructions(F)) {
    if (isa<AllocaInst>(I) || needsItsFrame(I))
      return false;
    Length += !I.isDebugOrPseudoInst() && !isa<BitCastInst>(I);
  }
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return Length <= LongestAccessor && BackEdges.empty() && isInlineViable(F).isSuccess();
}

// Where the library does the iterating, a loop shows its counter and its data only once all the
// small functions of the library are inlined, with the closures that it calls.
bool looksLikeAdapter(const Function &F, const Function &Caller) {
  auto IsLibrarys = [](const Function &Each) {
    return Each.getSubprogram() && isFromLibrary(Each.getSubprogram()->getFile());
  };
  if (F.hasFnAttribute(Attribute::NoInline) || F.hasFnAttribute(Attribute::Cold) ||
      F.isInterposable() || !F.getSubprogram())
    return false;
  return IsLibrarys(F) ||
         (hasPrefix(F.getSubprogram()->getName(), "{closure") && IsLibrarys(Caller));
}

bool isShortAdapter(Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  size_t Length =
      count_if(instructions(F), [](Instruction &I) { return !I.isDebugOrPseudoInst(); });
  return Length <= LongestAdapter && BackEdges.empty() && isInlineViable(F).isSuccess();
}

// The constants that a value is chosen from; none if it may be anything else.
SmallSetVector<ConstantInt *, 4> possibleValues(Value *Chosen) {
  SmallSetVector<ConstantInt *, 4> Constants;
  SmallSetVector<Value *, 8> Reached;
  Reached.insert(Chosen);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    if (auto *Phi = dyn_cast<PHINode>(Reached[Next]))
      Reached.insert(Phi->value_op_begin(), Phi->value_op_end());
    else if (auto *Known = dyn_cast<ConstantInt>(Reached[Next]))
      Constants.insert(Known);
    else if (!isa<UndefValue>(Reached[Next]))
      return {};
  }
  return Constants;
}

// Clang ends a scope with a switch on where the code was going. Its default often cannot be taken,
// but would pass for a way out of a loop. Returns whether the function has changed.
bool pruneCleanUps(Function &F) {
  bool HasChanged = false;
  for (BasicBlock &BB : F) {
    auto *Switch = dyn_cast<SwitchInst>(BB.getTerminator());
    auto Values =
        Switch ? possibleValues(Switch->getCondition()) : SmallSetVector<ConstantInt *, 4>();
    if (Values.empty() || any_of(Values, [&](ConstantInt *Value) {
          return Switch->findCaseValue(Value) == Switch->case_default();
        }))
      continue;
    auto Taken = Switch->findCaseValue(Values.front());
    Switch->getDefaultDest()->removePredecessor(&BB, /*KeepOneInputPHIs=*/true);
    Switch->setDefaultDest(Taken->getCaseSuccessor());
    Switch->removeCase(Taken);
    HasChanged = true;
  }
  if (HasChanged)
    EliminateUnreachableBlocks(F);
  return HasChanged;
}

// Whether a variable is indexed at run time, or its address is passed on or stored.
bool needsAddress(const AllocaInst &Variable) {
  SmallSetVector<const Value *, 8> Addresses;
  Addresses.insert(&Variable);
  for (size_t Next = 0; Next < Addresses.size(); ++Next)
    for (const User *By : Addresses[Next]->users()) {
      const auto *Element = dyn_cast<GetElementPtrInst>(By);
      if ((Element && !Element->hasAllConstantIndices()) ||
          (isa<CallBase>(By) && !isa<IntrinsicInst>(By)) ||
          (isa<StoreInst>(By) && By->getOperand(0) == Addresses[Next]))
        return true;
      if (isa<GetElementPtrInst, PHINode, SelectInst>(By))
        Addresses.insert(By);
    }
  return false;
}

// A variable that stays in memory must keep the loads that were written. SROA leaves it alone while
// its address seems to escape, so this returns casts to that effect, which the caller erases.
SmallVector<Instruction *> pinVariables(Function &F) {
  SmallVector<Instruction *> Pins;
  if (!SROAForwardsStores)
    return Pins;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I); Variable && needsAddress(*Variable)) {
      IRBuilder<> After(Variable->getNextNode());
      Pins.push_back(cast<Instruction>(After.CreatePtrToInt(Variable, After.getInt64Ty())));
    }
  return Pins;
}

class Simplifier {
public:
  Simplifier(ArrayRef<Function *> Functions, FunctionAnalysisManager &Analyses)
      : Wanted(Functions.begin(), Functions.end()), Analyses(Analyses) {}

  // Callees come first, since inlining their own accessors is what makes them trivial.
  void simplify(Function &F, unsigned Depth = 0) {
    // After longjmp, a variable in a register would have an older value than one in memory.
    if (Depth > DeepestAccessor || !(Wanted.count(&F) || F.hasAvailableExternallyLinkage()) ||
        !Begun.insert(&F).second || F.callsFunctionThatReturnsTwice())
      return;
    untrackAssignments(F);
    flang::keepGeneralVersions(F);
    bool HasAdapters = rulesFor(F).iterates_in_library;
    SmallVector<CallBase *> Calls;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (Function *Callee = Call->getCalledFunction();
            Callee && !Callee->isDeclaration() && !Call->isMustTailCall() &&
            ((HasAdapters ? looksLikeAdapter(*Callee, F) : looksLikeAccessor(*Callee)) ||
             isAlwaysInlined(*Callee)))
          Calls.push_back(Call);
    for (CallBase *Call : Calls) {
      Function &Callee = *Call->getCalledFunction();
      simplify(Callee, Depth + 1);
      bool Fits = Accessors.count(&Callee) && haveSameTarget(F, Callee);
      if (Fits && !HasAdapters)
        inlineAccessor(*Call);
      else if (InlineFunctionInfo Info; Fits || (isAlwaysInlined(Callee) && &Callee != &F))
        InlineFunction(*Call, Info);
    }
    EliminateUnreachableBlocks(F);
    promoteScalars(F);
    if (pruneCleanUps(F))
      Analyses.invalidate(F, PreservedAnalyses::none());
    if (HasAdapters)
      untangleIterators(F, Analyses);
    if (HasAdapters ? isShortAdapter(F) : isTrivial(F))
      Accessors.insert(&F);
  }

private:
  // It calls nothing, so it cannot throw. A choice between addresses, as std::max returns, frees
  // its variables only if the load from it is in the same block.
  static void inlineAccessor(CallBase &Call) {
    CallBase *Plain = &Call;
    if (auto *Invoke = dyn_cast<InvokeInst>(&Call)) {
      BasicBlock *Before = Invoke->getParent(), *After = Invoke->getNormalDest();
      changeToCall(Invoke);
      Plain = cast<CallBase>(Before->getTerminator()->getPrevNode());
      MergeBlockIntoPredecessor(After);
    }
    InlineFunctionInfo Info;
    InlineFunction(*Plain, Info);
  }

  static bool haveSameTarget(const Function &A, const Function &B) {
    return A.getFnAttribute("target-features") == B.getFnAttribute("target-features");
  }

  // Promoting a pointer to a variable can free that variable in turn.
  void promoteScalars(Function &F) {
    Analyses.invalidate(F, PreservedAnalyses::none());
    size_t Variables = SIZE_MAX, Pinned = 0;
    for (bool MayFreeMore = true; MayFreeMore;) {
      SmallVector<Instruction *> Pins = pinVariables(F);
      size_t Left = countVariables(F);
      MayFreeMore = Left && (Left < Variables || Pins.size() < Pinned);
      Variables = Left;
      Pinned = Pins.size();
      if (MayFreeMore)
        Analyses.invalidate(F, makeSROA().run(F, Analyses));
      for (Instruction *Pin : Pins)
        Pin->eraseFromParent();
    }
  }

  static size_t countVariables(Function &F) {
    return count_if(F.getEntryBlock(), [](Instruction &I) { return isa<AllocaInst>(I); });
  }

  SmallPtrSet<Function *, 32> Wanted, Begun, Accessors;
  FunctionAnalysisManager &Analyses;
};

} // namespace

void prepareSourceView(ArrayRef<Function *> Functions, FunctionAnalysisManager &Analyses) {
  Simplifier Steps(Functions, Analyses);
  for (Function *F : Functions) {
    Steps.simplify(*F);
    F->addFnAttr(SourceViewAttribute);
  }
}

bool isAsWritten(const Function &F) {
  return F.hasOptNone() || F.hasFnAttribute(SourceViewAttribute);
}

} // namespace mprof
