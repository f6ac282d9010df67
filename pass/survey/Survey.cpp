#include "pass/survey/Survey.h"

#include "pass/plan/Sites.h"
#include "pass/prepare/Iterators.h"
#include "pass/support/Compat.h"
#include "pass/support/Language.h"
#include "pass/support/Library.h"
#include "pass/survey/Accesses.h"
#include "pass/survey/StackAllocations.h"
#include "pass/survey/Synchronisation.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace mprof {
namespace {

// Whether the back end looks through an instruction between a tail call and its return.
bool isTransparent(const Instruction &I) {
  return isa<PHINode, BitCastInst>(I) || I.isDebugOrPseudoInst() || I.isLifetimeStartOrEnd();
}

Instruction *nextOpaque(Instruction *I) {
  while (isTransparent(*I))
    I = I->getNextNode();
  return I;
}

// Library functions call nothing back, so they need not stay jumps, and hooks may follow them. Nor
// need the last call of an OpenMP region or task, whose end has a hook.
bool mayBeJump(const CallBase &Call) {
  const auto *Plain = dyn_cast<CallInst>(&Call);
  if (!Plain || Plain->isMustTailCall())
    return Plain;
  return Plain->isTailCall() && !isa<IntrinsicInst>(Plain) && !Plain->isInlineAsm() &&
         findLibraryCall(Call).Row == MPROF_NONE && !touchesNoMemory(Call) &&
         !loadsApi(Call.getCalledOperand()) && !syncOf(Call).After &&
         !isOpenMPRegion(*Call.getFunction()) && !isOpenMPTask(*Call.getFunction());
}

// The back end gives a tail call a return of its own, but only if the shared one has no probe.
// Programs rely on such jumps to run in a bounded stack, so do it first.
void exposeTailCalls(Function &F) {
  for (BasicBlock &BB : make_early_inc_range(F)) {
    auto *Return = dyn_cast<ReturnInst>(nextOpaque(&BB.front()));
    if (!Return || BB.isEntryBlock())
      continue;
    Value *Result = Return->getReturnValue();
    if (auto *Cast = dyn_cast_or_null<BitCastInst>(Result))
      Result = Cast->getOperand(0);
    for (BasicBlock *Before : SmallVector<BasicBlock *>(predecessors(&BB))) {
      auto Last = find_if(drop_begin(reverse(*Before)), std::not_fn(isTransparent));
      auto *Call = Last == Before->rend() ? nullptr : dyn_cast<CallBase>(&*Last);
      if (Call && mayBeJump(*Call) && isa<BranchInst>(Before->getTerminator()) &&
          Before->getSingleSuccessor() &&
          (!Result || Result->DoPHITranslation(&BB, Before) == Call))
        FoldReturnIntoUncondBranch(Return, &BB, Before);
    }
  }
  EliminateUnreachableBlocks(F);
}

// What follows a call that may throw needs a block that nothing else reaches.
void isolateReturnsOfHookedCalls(Function &F) {
  for (BasicBlock &BB : F)
    if (auto *Invoke = dyn_cast<InvokeInst>(BB.getTerminator()))
      if (findLibraryCall(*Invoke).After || syncOf(*Invoke).After ||
          loadsApi(Invoke->getCalledOperand()))
        SplitCriticalEdge(Invoke, 0);
}

bool isSamePosition(const DebugLoc &A, const DebugLoc &B) {
  return A && B && A.getLine() == B.getLine() && A.getCol() == B.getCol();
}

// The block that runs once for each execution of the source loop's body. That is the header unless
// the loop tests at the top, in a branch that clang gives the position of the loop's keyword
// or, in a range-based for, that of the branch back.
BasicBlock *findBody(llvm::Loop &L, const LoopInfo &Loops) {
  if (any_of(predecessors(L.getHeader()),
             [&](BasicBlock *Latch) { return L.contains(Latch) && L.isLoopExiting(Latch); }))
    return L.getHeader();
  DebugLoc Back = L.getLoopLatch() ? L.getLoopLatch()->getTerminator()->getDebugLoc() : DebugLoc();
  BasicBlock *Body = nullptr;
  const BranchInst *IteratorsTest =
      rulesFor(*L.getHeader()->getParent()).iterates_in_library ? testInHeading(L) : nullptr;
  for (BasicBlock *BB : L.blocks()) {
    auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
    if (!Branch || !Branch->isConditional() || Loops.getLoopFor(BB) != &L)
      continue;
    bool IsTest = L.getStartLoc() ? isSamePosition(Branch->getDebugLoc(), L.getStartLoc()) ||
                                        isSamePosition(Branch->getDebugLoc(), Back)
                                  : BB == L.getHeader() && L.isLoopExiting(BB) &&
                                        none_of(*BB, std::mem_fn(&Instruction::mayWriteToMemory));
    BasicBlock *Inside = Branch->getSuccessor(L.contains(Branch->getSuccessor(0)) ? 0 : 1);
    if (!(IsTest || Branch == IteratorsTest) || !Inside->getSinglePredecessor())
      continue;
    if (L.isLoopExiting(BB))
      return Inside;
    Body = Body ? Body : Inside; // the way out passes through a shared clean-up
  }
  return Body ? Body : L.getHeader();
}

bool isHarmlessAssembly(const CallBase &Call) {
  const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand());
  if (!Assembly || Call.isTerminator())
    return false;
  StringRef Constraints = Assembly->getConstraintString();
  return StringRef(Assembly->getAsmString()).trim().empty() ||
         !(Constraints.contains("~{memory}") || Constraints.contains('*'));
}

class Surveyor {
public:
  Surveyor(Plan &P, LoopIdentifier Identify, FunctionAnalysisManager &Analyses)
      : P(P), Identify(Identify), Analyses(Analyses), Loops(Analyses.getResult<LoopAnalysis>(P.F)) {
  }

  void run() {
    addPreheaders();
    for (const StackAllocation &Each : findStackAllocations(P.F, Analyses))
      AllocatedAt[Each.At].push_back(Each.Variable);
    for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&P.F))
      addBlocks(*BB);
    for (Loop &L : P.Loops) {
      L.Row.preheader = L.Row.entry = BlocksOf[L.Source->getLoopPreheader()].second;
      L.Row.body = BlocksOf[findBody(innermostPart(*L.Source), Loops)].first;
    }
  }

private:
  // A loop that is entered by a computed goto can have no preheader, and counts as part of its
  // parent.
  void addPreheaders() {
    auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(P.F);
    for (llvm::Loop *L : Loops.getLoopsInPreorder()) {
      if (getBooleanLoopAttribute(L, UnlistedLoop))
        continue;
      LoopIdentity Identity = Identify(*L);
      if (addAsPart(*L, Identity.Source) || L->getHeader()->isEHPad() ||
          !(L->getLoopPreheader() ||
            InsertPreheaderForLoop(L, &Dominators, &Loops, nullptr, false)))
        continue;
      // The loop may be copied for streaming, and later sites must then see either copy's results.
      if (L->getNumBlocks() == 1)
        formLCSSA(*L, Dominators, &Loops, nullptr);
      mprof_loop Row = {};
      Row.parent = indexOf(L->getParentLoop());
      Row.place = P.placeOfLoop(Identity.Keyword);
      Row.source = Identity.Source;
      Row.iterations_in_pass = 1;
      LoopIndices[L] = P.Loops.size();
      P.Loops.push_back({Row, L});
    }
  }

  // The optimiser splits a loop that has several ways back into a nest, which is still one loop.
  bool addAsPart(llvm::Loop &L, uint32_t Source) {
    uint32_t Around = indexOf(L.getParentLoop());
    if (Source == MPROF_NONE || Around == MPROF_NONE || P.Loops[Around].Row.source != Source)
      return false;
    Parts[L.getParentLoop()].push_back(&L);
    P.Loops[Around].Row.flags |= MPROF_LOOP_MERGED;
    return true;
  }

  // Of such a nest, the loop that has kept the original header.
  llvm::Loop &innermostPart(llvm::Loop &L) const {
    SmallVector<llvm::Loop *, 1> Inner = Parts.lookup(&L);
    return Inner.size() == 1 ? innermostPart(*Inner.front()) : L;
  }

  uint32_t indexOf(const llvm::Loop *L) const {
    for (; L; L = L->getParentLoop())
      if (auto Known = LoopIndices.find(L); Known != LoopIndices.end())
        return Known->second;
    return MPROF_NONE;
  }

  void addBlocks(BasicBlock &BB) {
    llvm::Loop *L = Loops.getLoopFor(&BB);
    uint32_t Flags = L && L->getHeader() == &BB && LoopIndices.count(L) ? MPROF_BLOCK_HEADER : 0;
    bool Polls = BB.isEntryBlock();
    for (BasicBlock *Before : predecessors(&BB)) {
      const llvm::Loop *Left = Loops.getLoopFor(Before);
      Flags |= Left && !Left->contains(&BB) ? MPROF_BLOCK_LEAVES_LOOP : 0;
      if (auto *Call = dyn_cast<CallBase>(Before->getTerminator()))
        Flags |= flagsAfter(*Call);
      Polls |= Before == &BB || !BlocksOf.count(Before); // every cycle has such an edge
    }

    uint32_t First = P.Blocks.size();
    beginBlock(&*BB.getFirstInsertionPt(), Flags, Polls);
    if (BB.isEntryBlock())
      addArgumentCopies();
    for (Instruction &I : make_range(BB.getFirstInsertionPt(), BB.end())) {
      if (!addInstruction(I))
        continue;
      if (P.Calls.back().IsTail || I.isTerminator())
        break;
      beginBlock(I.getNextNode(), flagsAfter(cast<CallBase>(I)), false);
    }
    if (isa<ReturnInst>(BB.getTerminator()))
      P.Blocks.back().Row.flags |= MPROF_BLOCK_RETURNS;
    P.Blocks.back().Last = BB.getTerminator();
    BlocksOf[&BB] = {First, P.Blocks.size() - 1};
  }

  static uint32_t flagsAfter(const CallBase &Call) {
    bool ReturnsTwice = Call.hasFnAttr(Attribute::ReturnsTwice) ||
                        Call.getIntrinsicID() == Intrinsic::eh_sjlj_setjmp;
    return MPROF_BLOCK_RESUMES | (ReturnsTwice ? MPROF_BLOCK_AFTER_SETJMP : 0);
  }

  void beginBlock(Instruction *First, uint32_t Flags, bool Polls) {
    mprof_block Row = {};
    Row.flags = Flags;
    Row.loop = indexOf(Loops.getLoopFor(First->getParent()));
    Row.first_site = P.Sites.size();
    P.Blocks.push_back({Row, First, First, Polls || Flags & MPROF_BLOCK_RESUMES});
  }

  // The caller makes the copy of an argument passed in memory, but only the callee knows where.
  void addArgumentCopies() {
    Instruction *At = P.Blocks[0].First;
    for (Argument &Passed : P.F.args()) {
      if (!Passed.hasByValAttr())
        continue;
      addSite(makeRange(MPROF_SITE_STACK_ALLOCATE, At, &Passed, sizeOf(&Passed, At)), 0);
      addSite(makeRange(MPROF_SITE_STORE, At, &Passed, sizeOf(&Passed, At)), 0);
    }
  }

  Value *sizeOf(Value *Variable, Instruction *At) {
    IRBuilder<> Builder(At);
    auto *Local = dyn_cast<AllocaInst>(Variable);
    Type *Element =
        Local ? Local->getAllocatedType() : cast<Argument>(Variable)->getParamByValType();
    Value *Size = Builder.getInt64(P.F.getParent()->getDataLayout().getTypeAllocSize(Element));
    return Local && isa<Constant>(Local->getArraySize())
               ? Builder.CreateMul(Size, Builder.CreateZExt(Local->getArraySize(), Size->getType()))
               : Size;
  }

  // Returns whether the instruction is a call, which ends the block.
  bool addInstruction(Instruction &I) {
    Block &Current = P.Blocks.back();
    Current.Last = &I;
    for (Value *Variable : AllocatedAt.lookup(&I))
      if (isa<AllocaInst>(Variable))
        addSite(makeRange(MPROF_SITE_STACK_ALLOCATE, &I, Variable, sizeOf(Variable, &I)),
                placeOf(I));
    if (I.isDebugOrPseudoInst())
      return false;
    if (!Current.Row.place)
      Current.Row.place = P.place(I.getDebugLoc().get());

    std::vector<Site> Found;
    bool IsCall = !findAccesses(I, Found) && !isHarmlessAssembly(cast<CallBase>(I));
    for (const Site &Access : Found)
      addSite(Access, placeOf(I));
    if (IsCall)
      addCall(cast<CallBase>(I));
    return IsCall;
  }

  // The optimiser drops the position of what it moves or merges. A neighbour's would blame a line
  // that may touch no memory, so it gets that of the innermost thing that is known to hold it: an
  // inlined call, a loop, or the function.
  uint32_t placeOf(const Instruction &I) {
    if (uint32_t Place = P.place(I.getDebugLoc().get()))
      return Place;
    uint32_t Around = P.Blocks.back().Row.loop;
    return Around == MPROF_NONE ? 0 : P.Loops[Around].Row.place;
  }

  void addSite(Site New, uint32_t Place) {
    New.Row.block = P.Blocks.size() - 1;
    New.Row.place = Place;
    P.Sites.push_back(New);
    P.Blocks.back().Row.site_count++;
  }

  void addCall(CallBase &At) {
    Call New = {};
    New.At = &At;
    New.IsApi = loadsApi(At.getCalledOperand());
    New.IsTail = mayBeJump(At) && isa<ReturnInst>(nextOpaque(At.getNextNode()));
    New.Row = {0, uint32_t(P.Blocks.size() - 1), placeOf(At), 0, MPROF_NONE, {}};
    // These become calls through a pointer.
    bool IsResumption = At.getIntrinsicID() == Intrinsic::coro_resume ||
                        At.getIntrinsicID() == Intrinsic::coro_destroy;
    if (auto *Callee = dyn_cast<GlobalValue>(At.getCalledOperand()->stripPointerCasts());
        Callee && !IsResumption)
      New.Row.callee = P.Strings.addSymbol(Callee->getName());

    if (LibraryCall Library = findLibraryCall(At); Library.Row != MPROF_NONE && !New.IsTail) {
      New.Row.model = Library.Row;
      New.FirstSite = P.Sites.size();
      New.HookBefore = Library.Before;
      New.HookAfter = Library.After;
      for (mprof_site_kind Kind : {MPROF_SITE_LOAD, MPROF_SITE_STORE}) {
        Site Modelled = makeSite(Kind, Shape::Library, &At, nullptr);
        Modelled.Row.flags = MPROF_SITE_RANGE | MPROF_SITE_DYNAMIC;
        addSite(Modelled, New.Row.place);
      }
    }
    New.Row.flags = (New.IsApi || New.Row.model != MPROF_NONE ? MPROF_CALL_MODELLED : 0) |
                    (At.doesNotAccessMemory() || touchesNoMemory(At) ? MPROF_CALL_NO_MEMORY : 0) |
                    (writesNoMemory(At) ? MPROF_CALL_READ_ONLY : 0) |
                    (inspectsString(At) ? MPROF_CALL_INSPECTS : 0) |
                    (At.isInlineAsm() ? MPROF_CALL_ASSEMBLY : 0);
    P.Blocks.back().Row.flags |= New.IsTail ? MPROF_BLOCK_TAIL_CALLS : 0;
    P.Calls.push_back(New);
  }

  Plan &P;
  LoopIdentifier Identify;
  FunctionAnalysisManager &Analyses;
  LoopInfo &Loops;
  DenseMap<const llvm::Loop *, uint32_t> LoopIndices;
  DenseMap<const llvm::Loop *, SmallVector<llvm::Loop *, 1>> Parts;
  DenseMap<const BasicBlock *, std::pair<uint32_t, uint32_t>> BlocksOf; // the first and the last
  DenseMap<const Instruction *, SmallVector<Value *, 1>> AllocatedAt;
};

} // namespace

void separateReturns(Function &F) {
  exposeTailCalls(F);
  isolateReturnsOfHookedCalls(F);
}

void survey(Plan &P, LoopIdentifier Identify, FunctionAnalysisManager &Analyses) {
  Surveyor(P, Identify, Analyses).run();
}

} // namespace mprof
