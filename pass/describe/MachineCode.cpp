#include "pass/describe/MachineCode.h"

#include "memprof/library.h"
#include "pass/describe/CompiledCopy.h"
#include "pass/describe/MachineFlow.h"
#include "pass/describe/ShortCircuits.h"
#include "pass/survey/Synchronisation.h"
#include "pass/x86/Target.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

#include <array>
#include <cmath>

using namespace llvm;

namespace mprof {
namespace {

unsigned lanesOf(const Value *V) {
  const auto *Vector = dyn_cast<FixedVectorType>(V->getType());
  return Vector ? Vector->getNumElements() : 1;
}

unsigned flopsOf(const Instruction &I) {
  if (isa<BinaryOperator>(I))
    return I.getType()->isFPOrFPVectorTy() ? lanesOf(&I) : 0;
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  switch (Call ? Call->getIntrinsicID() : Intrinsic::ID(Intrinsic::not_intrinsic)) {
  case Intrinsic::fma:
  case Intrinsic::fmuladd:
  case Intrinsic::experimental_constrained_fma:
  case Intrinsic::experimental_constrained_fmuladd:
    return 2 * lanesOf(&I);
  case Intrinsic::sqrt:
  case Intrinsic::experimental_constrained_fadd:
  case Intrinsic::experimental_constrained_fsub:
  case Intrinsic::experimental_constrained_fmul:
  case Intrinsic::experimental_constrained_fdiv:
  case Intrinsic::experimental_constrained_sqrt:
    return lanesOf(&I);
  case Intrinsic::vector_reduce_fadd:
  case Intrinsic::vector_reduce_fmul:
    return lanesOf(I.getOperand(1));
  default:
    return 0;
  }
}

class CodeDivider {
public:
  CodeDivider(Plan &P, ArrayRef<const Instruction *> Originals, bool CountsFrames)
      : P(P), CountsFrames(CountsFrames), Sources(listSources(P, Originals)),
        Tallies(P.Blocks.size()) {
    for (const SourceInstruction &Each : drop_begin(Sources))
      if (unsigned Flops = flopsOf(*Each.At))
        Tallies[Each.Block].Shares[placeOf(Each)][Flop] += Flops;
    for (const Site &Access : P.Sites)
      discount(Access);
  }

  void share(const CompiledFunction &Compiled) {
    std::vector<BlockSum> Counts = countStretches(P, Sources, Compiled);
    for (size_t Index = 0; Index < Compiled.Code.size(); Index++) {
      const MachineInstruction &Each = Compiled.Code[Index];
      const SourceInstruction *From = sourceNear(Compiled.Code, Index);
      for (auto [Block, Weight] : Counts[Each.Stretch])
        add(Each, From, Block, Weight);
      if (Each.Does == MachineInstruction::DirectCall && isKnown(Each))
        DirectCalls.insert(From->At);
    }
    for (Call &Each : P.Calls)
      if (CountsFrames && DirectCalls.contains(Each.At) && mayLeaveImage(*Each.At))
        Each.Row.flags |= MPROF_CALL_LINKED;
    P.CodeSize = Compiled.Size.Code;
    P.FrameSize = CountsFrames ? Compiled.Size.Frame : 0;
    finish();
  }

  // With no compiled copy: one machine instruction of the usual size for each IR instruction that
  // usually becomes one.
  void estimate() {
    for (const SourceInstruction &Each : drop_begin(Sources)) {
      if (isa<PHINode, CastInst, GetElementPtrInst, AllocaInst>(Each.At) ||
          Each.At->isDebugOrPseudoInst() || Each.At->isLifetimeStartOrEnd())
        continue;
      add({0, 0, P.CodeSize, x86::UsualInstructionSize, MachineInstruction::Other, false, false},
          &Each, Each.Block, 1);
      P.CodeSize += x86::UsualInstructionSize;
    }
    finish();
  }

private:
  static constexpr double Likely = 0.5;
  enum Event { Executed, Flop, Read, Written, EventCount };
  struct Tally {
    MapVector<uint32_t, std::array<double, EventCount>> Shares; // by place
    std::vector<mprof_span> Spans;
  };

  bool isKnown(const MachineInstruction &Each) const {
    return Each.Source && Each.Source < Sources.size();
  }

  // An instruction of unknown source goes with a neighbour in its stretch, if it has one.
  const SourceInstruction *sourceNear(ArrayRef<MachineInstruction> Code, size_t Index) const {
    constexpr size_t Reach = 64;
    for (size_t Distance = 0; Distance < Reach; Distance++)
      for (size_t Near : {Index - Distance, Index + Distance})
        if (Near < Code.size() && Code[Near].Stretch == Code[Index].Stretch && isKnown(Code[Near]))
          return &Sources[Code[Near].Source];
    return nullptr;
  }

  uint32_t placeOf(const SourceInstruction &Each) {
    uint32_t Place = P.place(Each.At->getDebugLoc().get());
    // The prologue, which takes the first line, belongs to the function itself.
    return Place || &Each == &Sources[1] ? Place : P.Blocks[Each.Block].Row.place;
  }

  static bool mayLeaveImage(const CallBase &Call) {
    const auto *Callee = dyn_cast<GlobalValue>(Call.getCalledOperand()->stripPointerCasts());
    return Callee && Callee->hasDefaultVisibility() &&
           (Callee->isDeclarationForLinker() || !Callee->isDSOLocal());
  }

  // A share holds only the accesses that the sites do not count.
  void discount(const Site &Access) {
    const mprof_site &Row = Access.Row;
    if (Row.kind == MPROF_SITE_STACK_ALLOCATE || Access.How == Shape::Library)
      return;
    if (Row.flags & MPROF_SITE_LANES)
      ByLanes.insert(Access.At);
    else
      Tallies[Row.block].Shares[Row.place][Row.kind == MPROF_SITE_STORE ? Written : Read] -=
          double(divideCeil(Row.size, unsigned(MPROF_LARGEST_INLINE_ACCESS)));
  }

  void add(const MachineInstruction &Each, const SourceInstruction *From, uint32_t Block,
           double Weight) {
    Tally &Found = Tallies[Block];
    auto &Share = Found.Shares[From ? placeOf(*From) : P.Blocks[Block].Row.place];
    Share[Executed] += Weight;
    if (CountsFrames && !(From && ByLanes.contains(From->At))) {
      Share[Read] += Each.Reads ? Weight : 0;
      Share[Written] += Each.Writes ? Weight : 0;
    }
    // What the back end calls of its own accord, such as memcpy, is behind a stub of one jump.
    if (CountsFrames && Each.Does == MachineInstruction::DirectCall && isKnown(Each) &&
        (isa<IntrinsicInst>(From->At) || !isa<CallBase>(From->At))) {
      Share[Executed] += Weight;
      Share[Read] += Weight;
    }
    if (Weight < Likely)
      return;
    if (Found.Spans.empty() || Found.Spans.back().offset + Found.Spans.back().size != Each.Offset)
      Found.Spans.push_back({Each.Offset, 0});
    Found.Spans.back().size += Each.Size;
  }

  // Each site needs a tick of the clock.
  static uint32_t leastInstructions(const mprof_block &Row) {
    return divideCeil(Row.site_count, unsigned(MPROF_TICKS_PER_INSTRUCTION));
  }

  // The blocks that together run as often as this one, if they all lead nowhere else.
  SmallVector<uint32_t, 2> feedersOf(uint32_t Block) const {
    const BasicBlock *BB = P.Blocks[Block].First->getParent();
    if (Block && P.Blocks[Block - 1].First->getParent() == BB)
      return {Block - 1};
    SmallVector<uint32_t, 2> Feeders;
    for (const BasicBlock *Before : predecessors(BB)) {
      if (!Before->getSingleSuccessor() || !LastBlocks.count(Before))
        return {};
      Feeders.push_back(LastBlocks.lookup(Before));
    }
    return Feeders;
  }

  // A block that the back end copied into those before it has left its code with them, but still
  // has its sites. It takes back as much as those need.
  void borrow(uint32_t Block, Event Borrowed, unsigned Depth = 0) {
    constexpr unsigned MostDepth = 8;
    double Lack = Borrowed == Executed ? leastInstructions(P.Blocks[Block].Row) : 0;
    for (auto &Share : make_second_range(Tallies[Block].Shares))
      Lack -= Share[Borrowed];
    if (Lack < Likely || Depth == MostDepth)
      return;
    SmallVector<uint32_t, 2> Feeders = feedersOf(Block);
    uint32_t Place = P.Blocks[Block].Row.place;
    if (!Feeders.empty())
      Tallies[Block].Shares[Place][Borrowed] += Lack;
    for (uint32_t Feeder : Feeders) {
      Tallies[Feeder].Shares[Place][Borrowed] -= Lack;
      borrow(Feeder, Borrowed, Depth + 1);
    }
  }

  // Makes an event's shares whole numbers, none below zero, with nearly the same sum.
  static void settle(Tally &Found, Event Settled) {
    double Sum = 0, Positive = 0;
    for (auto &Share : make_second_range(Found.Shares)) {
      Sum += Share[Settled];
      Positive += std::max(0.0, Share[Settled]);
    }
    double Scale = Sum > 0 ? Sum / Positive : 0, Exact = 0, Given = 0;
    for (auto &Share : make_second_range(Found.Shares)) {
      Exact += std::max(0.0, Share[Settled]) * Scale;
      Share[Settled] = std::round(Exact) - Given;
      Given += Share[Settled];
    }
  }

  // Whether a call may spend the processor's time in code that is not instrumented, and come back.
  static bool isWorthTiming(const Call &Each) {
    const auto *Callee = dyn_cast<Function>(Each.At->getCalledOperand()->stripPointerCasts());
    // A thread that spins until others arrive waits longer for their being profiled.
    if (SyncCall Sync = syncOf(*Each.At);
        Sync.Before == MPROF_SYNC_ARRIVING || Sync.After == MPROF_SYNC_LOCKED)
      return false;
    return !Each.IsTail && !Each.IsApi && !Each.At->isInlineAsm() && !Each.At->doesNotReturn() &&
           !Each.At->hasFnAttr(Attribute::ReturnsTwice) &&
           !(library_traits(Each.Row.model) & LIBRARY_SYSTEM) &&
           (!Callee || (Callee->isDeclarationForLinker() && !Callee->isIntrinsic()));
  }

  void finish() {
    for (Call &Each : P.Calls)
      Each.Row.flags |= isWorthTiming(Each) ? MPROF_CALL_TIMED : 0;
    for (size_t Index = 0; Index < P.Blocks.size(); Index++)
      LastBlocks[P.Blocks[Index].First->getParent()] = Index;
    for (size_t Index = 0; Index < P.Blocks.size(); Index++)
      for (Event Each : {Executed, Read, Written})
        if (Each == Executed || CountsFrames)
          borrow(Index, Each);
    for (size_t Index = 0; Index < P.Blocks.size(); Index++)
      finish(P.Blocks[Index].Row, Tallies[Index]);
  }

  void finish(mprof_block &Row, Tally &Found) {
    Row.first_span = P.Spans.size();
    Row.span_count = Found.Spans.size();
    append_range(P.Spans, Found.Spans);
    Row.first_share = P.Shares.size();
    for (Event Each : {Executed, Read, Written})
      settle(Found, Each);
    for (auto &[Place, Share] : Found.Shares) {
      if (all_of(Share, [](double Count) { return Count == 0; }))
        continue;
      P.Shares.push_back({Place, uint32_t(Share[Executed]), uint32_t(Share[Flop]),
                          uint32_t(Share[Read]), uint32_t(Share[Written])});
      Row.instructions += P.Shares.back().instructions;
    }
    if (uint32_t Least = leastInstructions(Row); Row.instructions < Least) {
      P.Shares.push_back({Row.place, Least - Row.instructions, 0, 0, 0});
      Row.instructions = Least;
    }
    Row.share_count = P.Shares.size() - Row.first_share;
  }

  Plan &P;
  bool CountsFrames;
  std::vector<SourceInstruction> Sources;
  std::vector<Tally> Tallies;
  DenseMap<const BasicBlock *, uint32_t> LastBlocks;
  DenseSet<const Instruction *> ByLanes, DirectCalls;
};

} // namespace

CodeMeasurer::CodeMeasurer(Module &M, ArrayRef<Function *> Functions, unsigned OptLevel) {
  for (Function *F : Functions)
    append_range(Originals.emplace_back(), make_pointer_range(instructions(*F)));
  if (!Functions.empty())
    Compiled = compileCopy(M, Functions, OptLevel);
}

void CodeMeasurer::splitShortCircuits() const {
  for (auto [Sources, Copy] : zip(Originals, Compiled)) {
    std::vector<unsigned> Tests(Sources.size() + 1);
    for (const MachineInstruction &Each : Copy.Code)
      if (Each.Does == MachineInstruction::Branch && Each.Source < Tests.size())
        Tests[Each.Source]++;
    for (size_t Index = 0; Index < Sources.size(); Index++)
      if (const auto *Branch = dyn_cast<BranchInst>(Sources[Index]))
        splitShortCircuit(const_cast<BranchInst &>(*Branch), Tests[Index + 1]);
  }
}

MeasuredCode CodeMeasurer::divide(MutableArrayRef<Plan> Plans, bool IsSourceView) const {
  uint32_t End = 0;
  for (size_t Index = 0; Index < Plans.size(); Index++) {
    Plan &P = Plans[Index];
    CodeDivider Divider(P, Originals[Index], !IsSourceView);
    if (Compiled.empty())
      Divider.estimate();
    else
      Divider.share(Compiled[Index]);
    P.CodeOffset = alignTo(End, Compiled.empty() ? 1 : Compiled[Index].Size.Alignment);
    End = P.CodeOffset + P.CodeSize;
  }
  return {End, Compiled.size() == Plans.size()};
}

} // namespace mprof
