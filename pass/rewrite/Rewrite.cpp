#include "pass/rewrite/Rewrite.h"

#include "pass/plan/Sites.h"
#include "pass/rewrite/StackAlignment.h"
#include "pass/rewrite/Streams.h"
#include "pass/support/Compat.h"
#include "pass/survey/Synchronisation.h"
#include "pass/x86/Probes.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#include <cstddef>

using namespace llvm;

namespace mprof {
namespace {

// For each site of a block, how many stamps come after its own. Accesses near one pointer never
// compete for a window, so they can share one.
std::vector<uint32_t> countLaterStamps(const Plan &P, const Block &Body) {
  const DataLayout &Layout = P.F.getParent()->getDataLayout();
  std::vector<uint32_t> Counts(Body.Row.site_count);
  const Value *SharedBase = nullptr;
  int64_t SharedOffset = 0;
  for (uint32_t Index = Body.Row.site_count, Count = 0; Index--;) {
    const Site &Access = P.Sites[Body.Row.first_site + Index];
    if (!hasInlineTest(Access))
      continue;
    int64_t Offset = 0;
    const Value *Base = GetPointerBaseWithConstantOffset(Access.Pointer, Offset, Layout);
    if (Base != SharedBase || std::abs(Offset - SharedOffset) > MPROF_STAMPED_DISTANCE / 4) {
      Count += SharedBase != nullptr;
      SharedBase = Base;
      SharedOffset = Offset;
    }
    Counts[Index] = Count;
  }
  return Counts;
}

class Rewriter {
public:
  Rewriter(Plan &P, IRBuilder<> &Builder, x86::Probes &Probe)
      : P(P), Builder(Builder), Probe(Probe) {
    for (uint32_t Index = 0; Index < P.Calls.size(); Index++)
      CallIndices[P.Calls[Index].At] = Index;
    for (uint32_t Index = 0; Index < P.Loops.size(); Index++) {
      const Loop &L = P.Loops[Index];
      Preheaders[L.Row.preheader] = Bodies[L.Row.body] = Index;
      SmallVector<BasicBlock *> Targets;
      L.Source->getUniqueExitBlocks(Targets);
      for (BasicBlock *Target : Targets)
        Exits[Target].push_back({Index, !all_of(predecessors(Target), [&](BasicBlock *Before) {
                                   return L.Source->contains(Before);
                                 })});
    }
  }

  // Before loops are copied, so that an input which one of them computes comes from either copy.
  void gatherNestInputs() {
    for (NestEntry &Nest : P.NestEntries) {
      Builder.SetInsertPoint(Nest.Preheader->getTerminator());
      for (Value *&Input : Nest.Inputs)
        Input = Builder.CreateFreeze(word(Input, true));
    }
  }

  void run(ArrayRef<StreamedLoop> Streamed) {
    for (uint32_t Index = 0; Index < P.Hints.size(); Index++)
      rewriteHint(Index);
    for (uint32_t Index = 0; Index < P.Blocks.size(); Index++)
      rewriteBlock(Index);
    for (const StreamedLoop &Each : Streamed)
      rewriteStreams(Each);
    saveClockWhereCallsJoin();
    for (const NestEntry &Each : P.NestEntries)
      rewriteNest(Each);
    for (const StreamedLoop &Each : Streamed)
      Each.connect();
  }

private:
  struct Exit {
    uint32_t Loop;
    bool IsShared; // with paths that were never in the loop
  };

  void rewriteBlock(uint32_t Index) {
    const Block &Current = P.Blocks[Index];
    beginBlock(Index);
    std::vector<uint32_t> LaterStamps = countLaterStamps(P, Current);
    for (uint32_t Site = 0; Site < Current.Row.site_count; Site++)
      rewriteSite(Current.Row.first_site + Site, LaterStamps[Site]);
    endBlock(Index);
  }

  void beginBlock(uint32_t Index) {
    const Block &Current = P.Blocks[Index];
    BasicBlock *BB = Current.First->getParent();
    bool IsFirst = !Index || P.Blocks[Index - 1].First->getParent() != BB;
    Builder.SetInsertPoint(Current.First);
    // The clock is in memory during a call. Mostly the block's own probe is the first to need it.
    bool Resumes = Current.Row.flags & MPROF_BLOCK_RESUMES;
    const Call *Returned = Resumes ? callBefore(Index, IsFirst) : nullptr;
    bool HasEarlierProbes = (Returned && hasProbesAfter(*Returned)) || (IsFirst && Exits.count(BB));
    if (Resumes && HasEarlierProbes)
      Probe.loadClock();
    if (Returned)
      afterCall(*Returned);
    if (IsFirst)
      for (Exit Left : Exits.lookup(BB))
        Probe.leaveLoop(Left.Loop, Left.IsShared);
    if (isWorthCounting(Index))
      Probe.block(Index, Resumes && !HasEarlierProbes);
    if (!Index)
      Probe.pushFrame();
    else if ((IsFirst && BB->isEHPad()) || Current.Row.flags & MPROF_BLOCK_AFTER_SETJMP)
      Probe.catchInFrame();
    if (!Index && isRegionEntry())
      sync(MPROF_SYNC_ENTERED_REGION, nullptr);
    if (Bodies.count(Index))
      Probe.addTrips(Bodies[Index], Builder.getInt64(1));
    if (Preheaders.count(Index))
      Probe.enterLoop(Preheaders[Index]);
  }

  void endBlock(uint32_t Index) {
    const Block &Current = P.Blocks[Index];
    if (Current.Row.flags & MPROF_BLOCK_TAIL_CALLS)
      return beforeCall(cast<CallBase>(tailCallOf(Index)));
    if (CallIndices.count(Current.Last))
      return beforeCall(Current.Last);
    if (isa<ReturnInst, ResumeInst>(Current.Last)) {
      Builder.SetInsertPoint(Current.Last);
      Probe.popFrame(Index);
      Probe.beforeReturn();
      if (isOpenMPRegion(P.F) || isOpenMPTask(P.F))
        Probe.release(MPROF_RELEASE_CALL);
      if (isRegionEntry())
        sync(MPROF_SYNC_LEAVING_REGION, nullptr);
    }
  }

  Instruction *tailCallOf(uint32_t Index) const {
    Instruction *I = P.Blocks[Index].Last;
    while (!CallIndices.count(I))
      I = I->getPrevNode();
    return I;
  }

  // Blocks that only join paths often compile to nothing.
  bool isWorthCounting(uint32_t Index) const {
    const Block &Each = P.Blocks[Index];
    return Each.Row.share_count || Each.Row.site_count || Each.Row.flags || Each.Polls ||
           Bodies.count(Index) || Preheaders.count(Index) || CallIndices.count(Each.Last);
  }

  void rewriteSite(uint32_t Index, uint32_t LaterStamps) {
    const Site &Access = P.Sites[Index];
    if (Access.How == Shape::Library)
      return;
    Builder.SetInsertPoint(Access.At);
    if (Access.Row.flags & MPROF_SITE_LANES)
      Probe.site(Index, inScratch({laneAddresses(Access)}), Builder.getInt64(Access.Lanes));
    else if (hasInlineTest(Access))
      Probe.access(Index, LaterStamps);
    else
      Probe.site(Index, word(Access.Pointer), sizeOf(Access));
    if (Access.Row.kind == MPROF_SITE_STORE && Access.Row.flags & MPROF_SITE_ATOMIC)
      Probe.release(MPROF_RELEASE_ATOMIC);
  }

  void rewriteHint(uint32_t Index) {
    const Hint &Each = P.Hints[Index];
    Builder.SetInsertPoint(Each.At->getNextNode());
    Probe.hook(MPROF_HOOK_HINT, Builder.getInt64(Index),
               Builder.CreateAdd(word(Each.Pointer), Builder.getInt64(Each.Offset)));
  }

  // The inputs are too many for a probe's rare path, so they get a block that seldom runs.
  void rewriteNest(const NestEntry &Nest) {
    constexpr uint32_t UsualGap = 1000;
    Instruction *Enter = Nest.Preheader->getTerminator();
    Builder.SetInsertPoint(Enter);
    Builder.SetInsertPoint(
        SplitBlockAndInsertIfThen(Probe.isNestDue(Nest.Loop), Enter, false,
                                  MDBuilder(P.F.getContext()).createBranchWeights(1, UsualGap)));
    Probe.hook(MPROF_HOOK_NEST, Builder.getInt64(uint64_t(Nest.Root) << 32 | Nest.Loop),
               inScratch(Nest.Inputs));
  }

  Value *sizeOf(const Site &Access) {
    if (!Access.Length)
      return Builder.getInt64(Access.Row.size);
    auto *Local = dyn_cast<AllocaInst>(Access.Pointer);
    if (Access.Row.kind == MPROF_SITE_STACK_ALLOCATE && Local &&
        !isa<Constant>(Local->getArraySize()))
      return Builder.CreateMul(Access.Length, word(Local->getArraySize()));
    return word(Access.Length);
  }

  // A vector of the lanes' addresses, with 0 for an inactive lane.
  Value *laneAddresses(const Site &Access) {
    auto *Words = FixedVectorType::get(Builder.getInt64Ty(), Access.Lanes);
    Value *Addresses = nullptr, *Steps = Builder.CreateStepVector(Words);
    if (Access.How == Shape::Gathered) {
      Addresses = Builder.CreatePtrToInt(Access.Pointer, Words);
    } else {
      bool IsIndexed = Access.How == Shape::Indexed;
      Value *Indices =
          IsIndexed ? Builder.CreateSExt(firstLanes(Access.Indices, Access.Lanes), Words) : Steps;
      Addresses = Builder.CreateAdd(
          Builder.CreateVectorSplat(Access.Lanes, word(Access.Pointer)),
          Builder.CreateMul(Indices,
                            ConstantInt::get(Words, IsIndexed ? Access.Scale : Access.Row.size)));
    }
    Value *Active = activeLanes(Access.Mask, Access.Lanes);
    if (Access.How == Shape::Compressed) {
      Value *Count = Builder.CreateAddReduce(Builder.CreateZExt(Active, Words));
      Active = Builder.CreateICmpULT(Steps, Builder.CreateVectorSplat(Access.Lanes, Count));
    }
    return Builder.CreateSelect(Active, Addresses, Constant::getNullValue(Words));
  }

  // A mask is the bits of an integer, or the sign of each element of a vector.
  Value *activeLanes(Value *Mask, unsigned Lanes) {
    if (auto *Bits = dyn_cast<IntegerType>(Mask->getType()))
      Mask = Builder.CreateBitCast(Mask,
                                   FixedVectorType::get(Builder.getInt1Ty(), Bits->getBitWidth()));
    Mask = Builder.CreateBitCast(Mask, VectorType::getInteger(cast<VectorType>(Mask->getType())));
    return firstLanes(Builder.CreateICmpSLT(Mask, Constant::getNullValue(Mask->getType())), Lanes);
  }

  Value *firstLanes(Value *Vector, unsigned Lanes) {
    SmallVector<int> Kept;
    for (unsigned Lane = 0; Lane < Lanes; Lane++)
      Kept.push_back(int(Lane));
    return Builder.CreateShuffleVector(Vector, Kept);
  }

  void beforeCall(Instruction *At) {
    uint32_t Index = CallIndices[At];
    Builder.SetInsertPoint(At);
    if (P.Calls[Index].IsTail)
      Probe.popFrame(P.Calls[Index].Row.block);
    Probe.beforeCall(Index);
    if (P.Calls[Index].HookBefore)
      hookLibrary(P.Calls[Index], false);
    if (mayRelease(*P.Calls[Index].At))
      Probe.release(MPROF_RELEASE_CALL);
    SyncCall Sync = syncOf(*P.Calls[Index].At);
    sync(Sync.Before, Sync.Argument);
    if (P.Calls[Index].Row.flags & MPROF_CALL_TIMED)
      Probe.beginTiming(Index);
  }

  void sync(mprof_sync Kind, Value *Argument) {
    if (Kind != MPROF_SYNC_NOTHING)
      Probe.sync(Kind, Argument ? word(Argument) : Builder.getInt64(0));
  }

  // What OpenMP's library calls, as opposed to a task's body or a helper of that.
  bool isRegionEntry() const {
    return isOpenMPRegion(P.F) && any_of(P.F.uses(), [](const Use &Each) {
             const auto *Call = dyn_cast<CallBase>(Each.getUser());
             return isa<ConstantExpr>(Each.getUser()) || (Call && !Call->isCallee(&Each));
           });
  }

  // That whose return alone leads to a block, if there is one.
  const Call *callBefore(uint32_t Block, bool IsFirst) const {
    const BasicBlock *BB = P.Blocks[Block].First->getParent(), *Before = BB->getSinglePredecessor();
    if (IsFirst && (!Before || BB->isEHPad()))
      return nullptr;
    auto Found = CallIndices.find(IsFirst ? Before->getTerminator() : P.Blocks[Block - 1].Last);
    return Found == CallIndices.end() ? nullptr : &P.Calls[Found->second];
  }

  static bool hasProbesAfter(const Call &Returned) {
    return Returned.Row.flags & MPROF_CALL_TIMED || Returned.IsApi || Returned.HookAfter ||
           syncOf(*Returned.At).After;
  }

  void afterCall(const Call &Returned) {
    if (Returned.Row.flags & MPROF_CALL_TIMED)
      Probe.endTiming(CallIndices[Returned.At]);
    if (Returned.IsApi)
      Probe.afterApiCall();
    if (Returned.HookAfter)
      hookLibrary(Returned, true);
    SyncCall Sync = syncOf(*Returned.At);
    if (Sync.ReturnsHandle)
      Sync.Argument = inScratch(word(Builder.CreateExtractValue(Returned.At, 1)));
    sync(Sync.After, Sync.Argument);
  }

  void hookLibrary(const Call &Hooked, bool HasReturned) {
    constexpr size_t Start = offsetof(mprof_library_call, row);
    static_assert(offsetof(mprof_library_call, arguments) == Start + 2 * sizeof(uint64_t));
    SmallVector<Value *> Words = {Builder.getInt64(uint64_t(HasReturned) << 32 | Hooked.Row.model),
                                  HasReturned ? word(Hooked.At, true) : Builder.getInt64(0)};
    for (Value *Argument : Hooked.At->args())
      Words.push_back(word(Argument, true));
    Probe.callLibraryHook(Hooked.FirstSite, inScratch(Words, Start / sizeof(uint64_t)));
  }

  void rewriteStreams(const StreamedLoop &Streamed) {
    uint32_t Body = P.Loops[Streamed.Loop].Row.body;
    Value *Trips = Streamed.Words[0];
    Builder.SetInsertPoint(Streamed.Before);
    SmallVector<Value *> Words = {Probe.frame(), Builder.getInt64(Body), Probe.clock()};
    append_range(Words, Streamed.Words);
    Value *Streams = inScratch(Words);
    Probe.beginUnprobedLoop(Streams);
    Builder.SetInsertPoint(Streamed.After);
    Probe.hook(MPROF_HOOK_STREAMS, Builder.getInt64(0), Streams);
    uint64_t Ticks = uint64_t(P.Blocks[Body].Row.instructions) * MPROF_TICKS_PER_INSTRUCTION;
    Probe.tick(Builder.CreateMul(Trips, Builder.getInt64(Ticks)));
    Probe.addTrips(Streamed.Loop, Trips);
  }

  // A block that follows an invoke reads the clock from memory, whichever way it was reached.
  void saveClockWhereCallsJoin() {
    auto EndsInCall = [](BasicBlock *BB) { return isa<CallBase>(BB->getTerminator()); };
    for (BasicBlock &BB : P.F) {
      if (EndsInCall(&BB) || none_of(successors(&BB), [&](BasicBlock *Next) {
            return any_of(predecessors(Next), EndsInCall);
          }))
        continue;
      Builder.SetInsertPoint(BB.getTerminator());
      Probe.saveClock();
    }
  }

  Value *word(Value *V, bool IsSigned = false) {
    if (V->getType()->isPointerTy())
      return Builder.CreatePtrToInt(V, Builder.getInt64Ty());
    return V->getType()->isIntegerTy() ? Builder.CreateIntCast(V, Builder.getInt64Ty(), IsSigned)
                                       : Builder.getInt64(0);
  }

  // Lays words out in one buffer that all the function's hooks share, and returns its address.
  Value *inScratch(ArrayRef<Value *> Values, uint64_t Skipped = 0) {
    if (!Scratch)
      Scratch = IRBuilder<>(&P.F.getEntryBlock().front()).CreateAlloca(Builder.getInt64Ty());
    uint64_t Count = Skipped;
    for (Value *Each : Values) {
      Value *To = Builder.CreateConstGEP1_64(Builder.getInt64Ty(), Scratch, Count);
      Builder.CreateAlignedStore(Each, Builder.CreateBitCast(To, pointerTo(Each->getType())),
                                 Align(8));
      Count += Each->getType()->getPrimitiveSizeInBits() / 64;
    }
    if (Count > cast<ConstantInt>(Scratch->getArraySize())->getZExtValue())
      Scratch->setOperand(0, Builder.getInt32(Count));
    return word(Scratch);
  }

  Plan &P;
  IRBuilder<> &Builder;
  x86::Probes &Probe;
  DenseMap<const Instruction *, uint32_t> CallIndices;
  DenseMap<uint32_t, uint32_t> Preheaders, Bodies; // from a block to its loop
  DenseMap<const BasicBlock *, SmallVector<Exit, 1>> Exits;
  AllocaInst *Scratch = nullptr;
};

} // namespace

void rewrite(Plan &P, Constant *Descriptor, Constant *Link, bool Shortcuts,
             FunctionAnalysisManager &Analyses) {
  IRBuilder<> Builder(&P.F.getEntryBlock().front());
  x86::Probes Probe(P, Builder, Descriptor, Link);
  Rewriter Writer(P, Builder, Probe);
  Writer.gatherNestInputs();
  Writer.run(Shortcuts ? streamLoops(P, Analyses) : std::vector<StreamedLoop>());
  Probe.finish();
  if (startsProgram(P.F))
    alignFrameToPage(P.F);

  // Under LTO, a copy in another function could outlive tables that are in this one's comdat.
  P.F.removeFnAttr(Attribute::AlwaysInline);
  P.F.addFnAttr(Attribute::NoInline);
  forgetMemoryEffects(P.F);
  Analyses.invalidate(P.F, PreservedAnalyses::none());
}

} // namespace mprof
