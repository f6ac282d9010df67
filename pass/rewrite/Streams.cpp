#include "pass/rewrite/Streams.h"

#include "pass/plan/Sites.h"
#include "pass/support/Compat.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace mprof {
namespace {

// Below this many probes in one entry, running them is quicker than describing them.
constexpr uint64_t FewestProbes = 96, FewestTrips = 8;

uint64_t fewestTrips(const mprof_block &Body) {
  return std::max(FewestTrips, FewestProbes / (Body.site_count + 1));
}

// The trips, then each site's first address and stride; empty if one is not known on entry.
std::vector<const SCEV *> describe(const Plan &P, const Loop &L, ScalarEvolution &SE) {
  const Block &Body = P.Blocks[L.Row.body];
  BasicBlock *BB = L.Source->getHeader();
  if (L.Source->getNumBlocks() != 1 || Body.Last != BB->getTerminator() || BB->hasAddressTaken() ||
      !isa<BranchInst>(Body.Last) || Body.Row.site_count > MPROF_MOST_STREAMS)
    return {};
  if (any_of(P.Hints, [&](const Hint &Each) { return Each.Row.block == L.Row.body; }))
    return {};
  // Assembly may define labels, and so cannot be copied.
  if (any_of(*BB,
             [](Instruction &I) { return isa<CallBase>(I) && cast<CallBase>(I).isInlineAsm(); }))
    return {};
  Type *Word = Type::getInt64Ty(BB->getContext());
  const SCEV *Repeats = SE.getBackedgeTakenCount(L.Source);
  unsigned MostTrips = SE.getSmallConstantMaxTripCount(L.Source);
  if (isa<SCEVCouldNotCompute>(Repeats) || SE.getTypeSizeInBits(Repeats->getType()) > 64 ||
      (MostTrips && MostTrips < fewestTrips(Body.Row)))
    return {};

  std::vector<const SCEV *> Words = {
      SE.getAddExpr(SE.getNoopOrZeroExtend(Repeats, Word), SE.getOne(Word))};
  for (const Site &Access :
       ArrayRef<Site>(P.Sites).slice(Body.Row.first_site, Body.Row.site_count)) {
    if (!hasInlineTest(Access) || Access.Row.flags & (MPROF_SITE_ATOMIC | MPROF_SITE_RANGE) ||
        Access.Pointer->getType()->getPointerAddressSpace())
      return {};
    const SCEV *Address = SE.getSCEV(Access.Pointer);
    const auto *Steps = dyn_cast<SCEVAddRecExpr>(Address);
    if (SE.isLoopInvariant(Address, L.Source))
      Words.insert(Words.end(), {Address, SE.getZero(Word)});
    else if (Steps && Steps->getLoop() == L.Source && Steps->isAffine())
      Words.insert(Words.end(), {Steps->getStart(), Steps->getStepRecurrence(SE)});
    else
      return {};
  }
  return Words;
}

void addUnprobedCopy(StreamedLoop &Streamed, const llvm::Loop &Source) {
  BasicBlock *Body = Source.getHeader(), *Exit = Source.getExitBlock();
  ValueToValueMapTy Copies;
  BasicBlock *Unprobed = CloneBasicBlock(Body, Copies, ".unprobed", Body->getParent());
  BasicBlock *After = BasicBlock::Create(Body->getContext(), "", Body->getParent());
  Copies[Body] = Unprobed;
  remapInstructionsInBlocks(SmallVector<BasicBlock *, 1>{Unprobed}, Copies);
  Unprobed->getTerminator()->replaceSuccessorWith(Exit, After);
  BasicBlock *Before = BasicBlock::Create(Body->getContext(), "", Body->getParent(), Unprobed);
  Unprobed->replacePhiUsesWith(Streamed.Enter->getParent(), Before);
  Streamed.Before = IRBuilder<>(Before).CreateBr(Unprobed);
  Streamed.After = IRBuilder<>(After).CreateBr(Exit);
  for (PHINode &Result : Exit->phis()) {
    Value *Original = Result.getIncomingValueForBlock(Body);
    Value *Copy = Copies.lookup(Original);
    Result.addIncoming(Copy ? Copy : Original, After);
  }
}

} // namespace

std::vector<StreamedLoop> streamLoops(Plan &P, FunctionAnalysisManager &Analyses) {
  if (none_of(P.Loops, [](const Loop &L) { return L.Source->getNumBlocks() == 1; }))
    return {};
  auto &SE = Analyses.getResult<ScalarEvolutionAnalysis>(P.F);
  auto Expander = makeExpander<SCEVExpander>(SE, P.F.getParent()->getDataLayout());
  std::vector<StreamedLoop> Streamed;
  for (uint32_t Index = 0; Index < P.Loops.size(); Index++) {
    const Loop &L = P.Loops[Index];
    std::vector<const SCEV *> Words = describe(P, L, SE);
    Instruction *Enter = L.Source->getLoopPreheader()->getTerminator();
    if (Words.empty() || !isa<BranchInst>(Enter) ||
        !all_of(Words, [&](const SCEV *Word) { return canExpandAt(Expander, Word, Enter, SE); }))
      continue;
    StreamedLoop &New = Streamed.emplace_back();
    New.Loop = Index;
    New.Enter = Enter;
    IRBuilder<> Builder(Enter);
    for (const SCEV *Word : Words)
      New.Words.push_back(Builder.CreateFreeze(Builder.CreateBitOrPointerCast(
          Expander.expandCodeFor(Word, Word->getType(), Enter), Builder.getInt64Ty())));
    New.IsLong = Builder.CreateICmpUGE(New.Words[0],
                                       Builder.getInt64(fewestTrips(P.Blocks[L.Row.body].Row)));
  }
  Expander.clear();

  // One loop's description may use another's result, which must then come from either copy.
  for (StreamedLoop &Each : Streamed)
    formLCSSA(*P.Loops[Each.Loop].Source, Analyses.getResult<DominatorTreeAnalysis>(P.F),
              &Analyses.getResult<LoopAnalysis>(P.F), &SE);
  for (StreamedLoop &Each : Streamed)
    addUnprobedCopy(Each, *P.Loops[Each.Loop].Source);
  return Streamed;
}

void StreamedLoop::connect() const {
  IRBuilder<>(Enter).CreateCondBr(IsLong, Before->getParent(), Enter->getSuccessor(0));
  Enter->eraseFromParent();
}

} // namespace mprof
