#include "pass/prepare/Iterators.h"

#include "pass/support/VariableNames.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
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

// A jump back has the position of the keyword. Where it has been merged into another branch, the
// next best is the start of the header.
MDNode *makeLoopID(const llvm::Loop &L) {
  const DILocation *Context = contextOf(L);
  auto Precedes = [](const DILocation *A, const DILocation *B) {
    return std::pair(A->getLine(), A->getColumn()) < std::pair(B->getLine(), B->getColumn());
  };
  DILocation *Start = nullptr, *End = nullptr;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB) {
      DILocation *At = seenFrom(Context, positionOf(I));
      if (!At || !At->getLine())
        continue;
      bool MayStart = BB == L.getHeader() || (I.isTerminator() && L.isLoopLatch(BB));
      Start = MayStart && (!Start || Precedes(At, Start)) ? At : Start;
      End = !End || Precedes(End, At) ? At : End;
    }
  if (!Start)
    return nullptr;
  MDNode *ID = MDNode::getDistinct(Start->getContext(), {nullptr, Start, End});
  ID->replaceOperandWith(0, ID);
  return ID;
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

// Whether the library works out a phi's next value, from no memory and none of the user's
// variables.
bool stepsByItself(const PHINode &Phi, const llvm::Loop &L, const VariableNames &Names) {
  SmallSetVector<const Instruction *, 16> Steps;
  Steps.insert(&Phi);
  for (size_t Next = 0; Next < Steps.size(); ++Next) {
    const Instruction &I = *Steps[Next];
    const DILocation *At = positionOf(I);
    if (Next == LongestStep || I.mayReadOrWriteMemory() ||
        (At && !isa<PHINode>(I) && !isFromLibrary(At->getFile())))
      return false;
    // The loop's pattern may name the state's value too, but is declared within the loop.
    if (isa<PHINode>(I) && I.getParent() == L.getHeader() &&
        any_of(Names.bindingsOf(&I), [&](const Binding &B) {
          return B.At->getParent() == L.getHeader() && !Names.isInternal(*B.Variable);
        }))
      return false;
    for (const Value *Operand : I.operand_values())
      if (const auto *Earlier = dyn_cast<Instruction>(Operand); Earlier && L.contains(Earlier))
        Steps.insert(Earlier);
  }
  return true;
}

} // namespace

void markLoops(Function &F, FunctionAnalysisManager &Analyses) {
  for (llvm::Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    MDNode *ID = idOfAnyLatch(*L);
    L->setLoopID(ID ? ID : makeLoopID(*L));
  }
}

void untangleIterators(Function &F, FunctionAnalysisManager &Analyses) {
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
    for (PHINode &Phi : L->getHeader()->phis())
      if (stepsByItself(Phi, *L, Names))
        Phi.setMetadata(IteratorMark, MDNode::get(F.getContext(), {}));
  Analyses.invalidate(F, PreservedAnalyses::none());
}

bool isIteratorState(const PHINode &Phi) { return Phi.getMetadata(IteratorMark); }

} // namespace mprof
