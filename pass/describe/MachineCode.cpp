#include "pass/describe/MachineCode.h"

#include "pass/describe/CompiledCopy.h"
#include "pass/x86/Target.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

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

// With no compiled copy: one machine instruction of the usual size for each IR instruction that
// usually becomes one.
std::vector<MachineInstruction> estimate(const Function &F) {
  std::vector<MachineInstruction> Code;
  uint32_t SourceIndex = 0;
  for (const Instruction &I : instructions(F)) {
    SourceIndex++;
    if (!isa<PHINode, CastInst, GetElementPtrInst, AllocaInst>(I) && !I.isDebugOrPseudoInst() &&
        !I.isLifetimeStartOrEnd())
      Code.push_back({0, SourceIndex, uint32_t(Code.size() * x86::UsualInstructionSize),
                      x86::UsualInstructionSize, true, false, true, false});
  }
  return Code;
}

class CodeDivider {
public:
  explicit CodeDivider(Plan &P) : P(P), Tallies(P.Blocks.size()) {
    DenseMap<const Instruction *, uint32_t> BlockOf;
    for (uint32_t Index = 0; Index < P.Blocks.size(); Index++) {
      const Block &Each = P.Blocks[Index];
      for (const Instruction &I : make_range(Each.First->getIterator(), ++Each.Last->getIterator()))
        BlockOf[&I] = Index;
    }
    Sources.push_back({nullptr, 0});
    for (const Instruction &I : instructions(P.F)) {
      const Instruction *Listed = BlockOf.count(&I) ? &I : &*I.getParent()->getFirstInsertionPt();
      Sources.push_back({&I, BlockOf.lookup(Listed)});
      if (unsigned Flops = flopsOf(I))
        shareOf(Sources.size() - 1).flops += Flops;
    }
  }

  void share(ArrayRef<MachineInstruction> Code) {
    for (bool IsFallenInto = false; !Code.empty();) {
      size_t Length = 1;
      while (Length < Code.size() && !Code[Length].StartsBlock)
        Length++;
      ArrayRef<MachineInstruction> Block = Code.take_front(Length);
      Code = Code.drop_front(Length);
      if (!all_of(Block, std::mem_fn(&MachineInstruction::IsPadding)))
        shareMachineBlock(Block);
      else if (IsFallenInto)
        sharePadding(Block, Code);
      IsFallenInto = Block.back().FallsThrough;
    }
    for (size_t Index = 0; Index < P.Blocks.size(); Index++)
      finish(P.Blocks[Index].Row, Tallies[Index]);
  }

private:
  struct Source {
    const Instruction *At;
    uint32_t Block;
  };
  struct Tally {
    MapVector<uint32_t, mprof_share> Shares; // by place
    std::vector<mprof_span> Spans;
  };

  bool isKnown(const MachineInstruction &Each) const {
    return Each.SourceIndex && Each.SourceIndex < Sources.size() && !Each.IsPadding;
  }

  // An instruction of unknown source goes to a neighbour. The back end copies small blocks into
  // their predecessors and splits a switch into a tree, so an IR instruction may recur in several
  // machine blocks. Only one of those runs, so only the first counts, and after it a jump table.
  void shareMachineBlock(ArrayRef<MachineInstruction> Code) {
    MachineBlocks++;
    const auto *FirstKnown = find_if(Code, [&](auto &Each) { return isKnown(Each); });
    if (FirstKnown != Code.end())
      Latest = FirstKnown->SourceIndex;
    const Instruction *First = Sources[Latest].At;
    if (Code.back().IsIndirectJump && isa<SwitchInst>(First) && Dispatched.insert(First).second)
      FirstMachineBlock.erase(Latest);
    for (const MachineInstruction &Each : Code) {
      Latest = isKnown(Each) ? Each.SourceIndex : Latest;
      if (FirstMachineBlock.try_emplace(Latest, MachineBlocks).first->second == MachineBlocks)
        add(Each, shareOf(Latest), Sources[Latest].Block);
    }
  }

  // What aligns a loop runs each time that the loop is entered.
  void sharePadding(ArrayRef<MachineInstruction> Padding, ArrayRef<MachineInstruction> After) {
    const auto *Next = find_if(After, [&](auto &Each) { return isKnown(Each); });
    uint32_t Index =
        Next == After.end() ? MPROF_NONE : P.Blocks[Sources[Next->SourceIndex].Block].Row.loop;
    if (Index == MPROF_NONE || P.Loops[Index].Source->contains(Sources[Latest].At))
      return;
    const mprof_loop &Row = P.Loops[Index].Row;
    for (const MachineInstruction &Each : Padding)
      add(Each, shareAt(Row.preheader, Row.place), Row.preheader);
  }

  void add(const MachineInstruction &Each, mprof_share &Share, uint32_t Block) {
    Share.instructions++;
    std::vector<mprof_span> &Spans = Tallies[Block].Spans;
    if (Spans.empty() || Spans.back().offset + Spans.back().size != Each.Offset)
      Spans.push_back({Each.Offset, 0});
    Spans.back().size += Each.Size;
  }

  mprof_share &shareOf(uint32_t Index) {
    auto [At, Block] = Sources[Index];
    uint32_t Place = P.place(At->getDebugLoc().get());
    // The prologue, which takes the first line, belongs to the function itself.
    if (!Place && Index != 1)
      Place = P.Blocks[Block].Row.place;
    return shareAt(Block, Place);
  }

  mprof_share &shareAt(uint32_t Block, uint32_t Place) {
    return Tallies[Block].Shares.insert({Place, {Place, 0, 0}}).first->second;
  }

  void finish(mprof_block &Row, const Tally &Found) {
    Row.first_span = P.Spans.size();
    Row.span_count = Found.Spans.size();
    append_range(P.Spans, Found.Spans);
    Row.first_share = P.Shares.size();
    for (const mprof_share &Share : make_second_range(Found.Shares)) {
      P.Shares.push_back(Share);
      Row.instructions += Share.instructions;
    }
    // Each site needs a tick of the clock.
    uint32_t Least = divideCeil(Row.site_count, unsigned(MPROF_TICKS_PER_INSTRUCTION));
    if (Row.instructions < Least) {
      P.Shares.push_back({Row.place, Least - Row.instructions, 0});
      Row.instructions = Least;
    }
    Row.share_count = P.Shares.size() - Row.first_share;
  }

  Plan &P;
  std::vector<Source> Sources;
  std::vector<Tally> Tallies;
  DenseMap<uint32_t, unsigned> FirstMachineBlock; // by source index
  SmallPtrSet<const Instruction *, 4> Dispatched; // switches whose table has been counted
  unsigned MachineBlocks = 0;
  uint32_t Latest = 1;
};

} // namespace

bool measureCode(Module &M, MutableArrayRef<Plan> Plans, unsigned OptLevel) {
  std::vector<Function *> Functions;
  for (Plan &P : Plans)
    Functions.push_back(&P.F);
  std::vector<MachineInstruction> Code = compileCopy(M, Functions, OptLevel);
  ArrayRef<MachineInstruction> Rest = Code;
  for (size_t Index = 0; Index < Plans.size(); Index++) {
    auto Own = Rest.take_while([&](auto &Each) { return Each.Function == Index; });
    Rest = Rest.drop_front(Own.size());
    CodeDivider(Plans[Index]).share(Code.empty() ? estimate(Plans[Index].F) : Own.vec());
  }
  return !Code.empty();
}

} // namespace mprof
