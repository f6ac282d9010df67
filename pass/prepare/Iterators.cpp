#include "pass/prepare/Iterators.h"

#include "pass/support/VariableNames.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/JumpThreading.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace mprof {
namespace {

constexpr StringLiteral IteratorMark = "mprof.iterator";
constexpr size_t LongestStep = 128; // in instructions

DILocation *positionOf(const Instruction &I) {
  bool Counts = !I.isDebugOrPseudoInst() && !I.isLifetimeStartOrEnd() && I.getDebugLoc() &&
                I.getDebugLoc().getLine();
  return Counts ? I.getDebugLoc().get() : nullptr;
}

// The position, or that of a call which it was inlined at, in the function inlined at `Context`.
DILocation *seenFrom(const DILocation *Context, DILocation *At) {
  while (At && At->getInlinedAt() != Context)
    At = At->getInlinedAt();
  return At;
}

// Where the innermost function that holds all of a loop was inlined, or null.
const DILocation *contextOf(const llvm::Loop &L) {
  const DILocation *Context = nullptr;
  bool IsFirst = true;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB)
      if (DILocation *At = positionOf(I)) {
        if (std::exchange(IsFirst, false))
          Context = At->getInlinedAt();
        while (Context && !seenFrom(Context, At))
          Context = Context->getInlinedAt();
      }
  return Context;
}

bool precedes(const DILocation *A, const DILocation *B) {
  return std::pair(A->getLine(), A->getColumn()) < std::pair(B->getLine(), B->getColumn());
}

// The loop's properties, behind the positions of its start and end.
MDNode *makeLoopID(const llvm::Loop &L, DILocation *Start) {
  DILocation *End = Start;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB)
      if (DILocation *At = seenFrom(Start->getInlinedAt(), positionOf(I)); At && precedes(End, At))
        End = At;
  SmallVector<Metadata *> Operands = {nullptr, Start, End};
  if (const MDNode *Former = L.getLoopID())
    append_range(Operands, drop_begin(Former->operands()));
  MDNode *ID = MDNode::getDistinct(Start->getContext(), Operands);
  ID->replaceOperandWith(0, ID);
  return ID;
}

// A jump back has the position of the keyword. Where it has been merged into another branch, the
// next best is the start of the header.
DILocation *findKeyword(const llvm::Loop &L) {
  const DILocation *Context = contextOf(L);
  DILocation *Start = nullptr;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB) {
      bool MayStart = BB == L.getHeader() || (I.isTerminator() && L.isLoopLatch(BB));
      DILocation *At = MayStart ? seenFrom(Context, positionOf(I)) : nullptr;
      if (At && At->getLine() && (!Start || precedes(At, Start)))
        Start = At;
    }
  return Start;
}

MDNode *idOfAnyLatch(const llvm::Loop &L) {
  for (const BasicBlock *Before : predecessors(L.getHeader()))
    if (MDNode *ID = Before->getTerminator()->getMetadata(LLVMContext::MD_loop);
        ID && L.contains(Before))
      return ID;
  return nullptr;
}

void joinLatches(llvm::Loop &L, DominatorTree &Dominators, LoopInfo &Loops) {
  SmallVector<BasicBlock *> Latches;
  L.getLoopLatches(Latches);
  if (Latches.size() < 2 || L.getHeader()->isEHPad())
    return;
  MDNode *ID = L.getLoopID();
  SplitBlockPredecessors(L.getHeader(), Latches, ".latch", &Dominators, &Loops);
  for (BasicBlock *Former : Latches)
    if (Former->getTerminator()->getMetadata(LLVMContext::MD_loop) == ID)
      Former->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
  L.setLoopID(ID);
}

// A failed check, or a panic on its way out.
bool isFailure(const BasicBlock &Exit) {
  const auto *Invoke = dyn_cast<InvokeInst>(Exit.getTerminator());
  return Exit.isEHPad() || isa<UnreachableInst>(Exit.getTerminator()) ||
         (Invoke && Invoke->doesNotReturn());
}

bool isInHeading(const Instruction &I, const llvm::Loop &L) {
  const DILocation *Keyword = L.getStartLoc();
  const DILocation *At = Keyword ? seenFrom(Keyword->getInlinedAt(), positionOf(I)) : nullptr;
  return At && At->getLine() == Keyword->getLine();
}

bool endsInHeading(const BasicBlock &BB, const llvm::Loop &L) {
  return isa<BranchInst, SwitchInst>(BB.getTerminator()) && isInHeading(*BB.getTerminator(), L) &&
         any_of(successors(&BB),
                [&](const BasicBlock *To) { return !L.contains(To) && !isFailure(*To); });
}

using Slice = SmallSetVector<const Instruction *, 16>;

// Adds the branches that choose the way from `Top` to a block.
void addChoices(Slice &Steps, const BasicBlock *To, const BasicBlock *Top, const llvm::Loop &L) {
  SmallSetVector<const BasicBlock *, 8> Way;
  if (To != Top)
    Way.insert(pred_begin(To), pred_end(To));
  for (size_t Next = 0; Next < Way.size() && Next < LongestStep; ++Next) {
    const BasicBlock *BB = Way[Next];
    if (count_if(successors(BB), [&](const BasicBlock *After) { return L.contains(After); }) > 1)
      Steps.insert(BB->getTerminator());
    if (BB != Top)
      Way.insert(pred_begin(BB), pred_end(BB));
  }
}

// Whether the library works out a phi or a branch from no memory and none of the user's variables.
bool needsOnlyIterator(const Instruction &Root, const llvm::Loop &L, const VariableNames &Names,
                       const DominatorTree &Dominators) {
  Slice Steps;
  Steps.insert(&Root);
  if (Root.isTerminator())
    addChoices(Steps, Root.getParent(), L.getHeader(), L);
  for (size_t Next = 0; Next < Steps.size(); ++Next) {
    const Instruction &I = *Steps[Next];
    const DILocation *At = positionOf(I);
    // Looking into the option that `next` returns is the heading's own work.
    bool IsUsers = At && !isFromLibrary(At->getFile()) && !isa<PHINode>(I) && !I.isTerminator() &&
                   !(isa<CastInst, CmpInst, SelectInst>(I) && isInHeading(I, L));
    if (Next == LongestStep || I.mayReadOrWriteMemory() || IsUsers)
      return false;
    if (isa<PHINode>(I) && I.getParent() != L.getHeader())
      addChoices(Steps, I.getParent(), Dominators[I.getParent()]->getIDom()->getBlock(), L);
    // The loop's pattern may name the same value, but only once the test has passed.
    else if (isa<PHINode>(I) && any_of(Names.bindingsOf(&I), [&](const Binding &B) {
               return B.At->getParent() == L.getHeader() && !Names.isInternal(*B.Variable);
             }))
      return false;
    for (const Value *Operand : I.operand_values())
      if (const auto *Earlier = dyn_cast<Instruction>(Operand); Earlier && L.contains(Earlier))
        Steps.insert(Earlier);
  }
  return true;
}

void markIterator(llvm::Loop &L, const VariableNames &Names, const DominatorTree &Dominators,
                  const LoopInfo &Loops) {
  auto Mark = [&](Instruction &I) {
    if (L.getStartLoc() && needsOnlyIterator(I, L, Names, Dominators))
      I.setMetadata(IteratorMark, MDNode::get(I.getContext(), {}));
  };
  for_each(L.getHeader()->phis(), Mark);
  for (BasicBlock *BB : L.blocks())
    if (Loops.getLoopFor(BB) == &L && endsInHeading(*BB, L))
      Mark(*BB->getTerminator());
}

} // namespace

void markLoops(Function &F, FunctionAnalysisManager &Analyses) {
  for (llvm::Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    if (MDNode *ID = idOfAnyLatch(*L))
      L->setLoopID(ID);
    else if (DILocation *Keyword = findKeyword(*L))
      markLoop(*L, Keyword);
  }
}

void markLoop(llvm::Loop &L, DILocation *Keyword) { L.setLoopID(makeLoopID(L, Keyword)); }

void untangleIterators(Function &F, FunctionAnalysisManager &Analyses) {
  // Hints about branches hide what is constant.
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Hint = dyn_cast<IntrinsicInst>(&I);
        Hint && Hint->getIntrinsicID() == Intrinsic::expect) {
      Hint->replaceAllUsesWith(Hint->getArgOperand(0));
      Hint->eraseFromParent();
    }
  Analyses.invalidate(F, PreservedAnalyses::none());
  Analyses.invalidate(F, InstSimplifyPass().run(F, Analyses));
  Analyses.invalidate(F, JumpThreadingPass().run(F, Analyses));
  Analyses.invalidate(F, InstSimplifyPass().run(F, Analyses));
  markLoops(F, Analyses);
  auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  if (Loops.empty())
    return;
  for (llvm::Loop *L : Loops.getLoopsInPreorder())
    joinLatches(*L, Analyses.getResult<DominatorTreeAnalysis>(F), Loops);
  VariableNames Names(F);
  for (llvm::Loop *L : Loops.getLoopsInPreorder())
    markIterator(*L, Names, Analyses.getResult<DominatorTreeAnalysis>(F), Loops);
  Analyses.invalidate(F, PreservedAnalyses::none());
}

bool followsIteratorAlone(const Instruction &I) { return I.getMetadata(IteratorMark); }

BranchInst *testInHeading(const llvm::Loop &L) {
  for (BasicBlock *BB : L.blocks())
    if (isa<BranchInst>(BB->getTerminator()) && endsInHeading(*BB, L))
      return cast<BranchInst>(BB->getTerminator());
  return nullptr;
}

} // namespace mprof
