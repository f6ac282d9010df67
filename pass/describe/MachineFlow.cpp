// The counts of stretches and edges are the unknowns of linear equations. What flows into a stretch
// also flows out of it. And some instructions witness a block, because the back end may copy them
// but never moves them: together, the copies run as often as the block. Only what is left open
// after that is guessed from the compiler's branch probabilities.
#include "pass/describe/MachineFlow.h"

#include "pass/describe/ShortCircuits.h"
#include "pass/describe/Twins.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

#include <optional>

using namespace llvm;

namespace mprof {
namespace {

// The unknowns are the stretches, then the edges, then the blocks, which are known.
class FlowSolver {
public:
  FlowSolver(const Plan &P, ArrayRef<SourceInstruction> Sources, const CompiledFunction &Compiled)
      : P(P), Sources(Sources), Compiled(Compiled), Into(Compiled.Stretches.size()),
        OutOf(Compiled.Stretches.size()), Counts(ofBlock(P.Blocks.size())) {
    for (uint32_t Edge = 0; Edge < Compiled.Edges.size(); Edge++) {
      Into[Compiled.Edges[Edge].To].push_back(ofEdge(Edge));
      OutOf[Compiled.Edges[Edge].From].push_back(ofEdge(Edge));
    }
    for (uint32_t Block = P.Blocks.size(); Block--;) {
      Counts.set(ofBlock(Block), {{Block, 1}});
      FirstBlocks[P.Blocks[Block].First->getParent()] = Block;
    }
    for (const MachineInstruction &Each : Compiled.Code)
      if (Each.Source && Each.Source < Sources.size() && Each.Does != MachineInstruction::Padding)
        Copies[Each.Source].push_back(&Each);
  }

  std::vector<BlockSum> run() {
    if (Into[0].empty())
      countAs(0, 0);
    addWitnesses();
    addOrigins();
    for (uint32_t Each = 0; Each < Into.size(); Each++) {
      if (Each && !Compiled.Stretches[Each].IsLandingPad)
        Counts.add(Each, Into[Each]);
      Counts.add(Each, OutOf[Each]);
    }
    addBranchEdges();
    Counts.solve();
    addMergedBlocks();
    guessTheRest();
    std::vector<BlockSum> Found;
    for (uint32_t Each = 0; Each < Into.size(); Each++)
      Found.push_back(Counts[Each].value_or(BlockSum()));
    return Found;
  }

private:
  using Instructions = SmallVector<const MachineInstruction *, 1>;
  // By IR block, the stretches at which its machine code begins.
  using HeadMap = DenseMap<const BasicBlock *, Equations::Unknowns>;

  uint32_t ofEdge(uint32_t Edge) const { return Compiled.Stretches.size() + Edge; }
  uint32_t ofBlock(uint32_t Block) const { return ofEdge(Compiled.Edges.size()) + Block; }
  const StretchEdge &edge(uint32_t Unknown) const { return Compiled.Edges[Unknown - ofEdge(0)]; }

  void countAs(uint32_t Unknown, uint32_t Block) { Counts.set(Unknown, {{Block, 1}}); }

  void addWitness(uint32_t Block, const Equations::Unknowns &Stretches) {
    if (Stretches.size() == 1)
      countAs(Stretches[0], Block);
    else
      Counts.add(ofBlock(Block), Stretches);
  }

  static Equations::Unknowns stretchesOf(const Instructions &Code,
                                         std::initializer_list<MachineInstruction::Role> Roles) {
    Equations::Unknowns Found;
    for (const MachineInstruction *Each : Code)
      if (is_contained(Roles, Each->Does) && (Found.empty() || Found.back() != Each->Stretch))
        Found.push_back(Each->Stretch);
    return Found;
  }

  void addWitnesses() {
    for (auto &[Index, Code] : Copies) {
      auto [At, Block] = Sources[Index];
      if (isa<CallBase>(At) && !isa<IntrinsicInst>(At))
        addCall(
            *At, Block,
            stretchesOf(Code, {MachineInstruction::DirectCall, MachineInstruction::IndirectCall}));
      else if (isa<ReturnInst>(At))
        addWitness(Block, stretchesOf(Code, {MachineInstruction::Return}));
      else if (At->isTerminator())
        addTests(*At->getParent(), Block, stretchesOf(Code, {MachineInstruction::Branch}));
    }
  }

  // Each test that was split off from a branch is the first of those that are left.
  void addTests(const BasicBlock &BB, uint32_t Block, Equations::Unknowns Tests) {
    Equations::Unknowns First = firstTests(Tests);
    addWitness(Block, First);
    erase_if(Tests, [&](uint32_t Test) { return is_contained(First, Test); });
    if (const BasicBlock *Next = nextSplitTest(BB); Next && !Tests.empty())
      addTests(*Next, FirstBlocks.lookup(Next), Tests);
  }

  void addCall(const Instruction &Call, uint32_t Block, Equations::Unknowns Stretches) {
    addWitness(Block, Stretches);
    if (Call.isTerminator() || P.Blocks[Block].Last != &Call ||
        any_of(Stretches, [&](uint32_t Each) { return OutOf[Each].empty(); }))
      return;
    for (uint32_t &Each : Stretches)
      Each++;
    addWitness(Block + 1, Stretches);
  }

  // A switch, or `a && b`, becomes several branches, of which only the first always runs.
  Equations::Unknowns firstTests(const Equations::Unknowns &Tests) const {
    Equations::Unknowns First;
    for (uint32_t Test : Tests)
      if (Tests.size() == 1 || !onlyFollows(Test, Tests, Test))
        First.push_back(Test);
    return First;
  }

  bool onlyFollows(uint32_t Each, const Equations::Unknowns &Tests, uint32_t Test,
                   unsigned Steps = 0) const {
    constexpr unsigned MostSteps = 3; // from a branch through a jump and padding to the next
    return !Into[Each].empty() && all_of(Into[Each], [&](uint32_t Edge) {
      uint32_t From = edge(Edge).From;
      if (From == Test || edge(Edge).IsIndirect ||
          Compiled.Stretches[From].Origin != Compiled.Stretches[Test].Origin)
        return false;
      return std::binary_search(Tests.begin(), Tests.end(), From) ||
             (Steps < MostSteps && OutOf[From].size() == 1 &&
              onlyFollows(From, Tests, Test, Steps + 1));
    });
  }

  bool beginsOrigin(uint32_t Each) const {
    return none_of(Into[Each], [&](uint32_t Edge) {
      const StretchEdge &In = edge(Edge);
      return !In.IsIndirect && In.From != Each &&
             Compiled.Stretches[In.From].Origin == Compiled.Stretches[Each].Origin;
    });
  }

  // A machine block runs as often as the IR block that it was made for, unless that was copied
  // elsewhere, or it now serves others too. Either would leave it no instruction of its own.
  void addOrigins() {
    for (auto &[Index, Code] : Copies) {
      uint32_t Home = Code[0]->Stretch, Block = Sources[Index].Block;
      SourceIndex Origin = Compiled.Stretches[Home].Origin;
      if (Code.back()->Stretch != Home)
        continue;
      bool IsHead = Origin && Sources[Origin].Block == Block && beginsOrigin(Home);
      bool Stores = isa<StoreInst>(Sources[Index].At) && Code.back()->Writes;
      if (IsHead || Stores)
        countAs(Home, Block);
    }
    for (uint32_t Each = 0; Each < Into.size(); Each++)
      if (const Stretch &Pad = Compiled.Stretches[Each]; Pad.IsLandingPad && Pad.Origin)
        countAs(Each, Sources[Pad.Origin].Block);
  }

  // The plan counts some blocks that compile to nothing, such as a loop's preheader. Each stands
  // for an edge of the branch before it.
  void addBranchEdges() {
    for (auto &[Index, Code] : Copies) {
      const auto *Branch = dyn_cast<BranchInst>(Sources[Index].At);
      Equations::Unknowns Tests = stretchesOf(Code, {MachineInstruction::Branch});
      if (!Branch || !Branch->isConditional() || Tests.size() != 1)
        continue;
      const Equations::Unknowns &Edges = OutOf[Tests[0]];
      SmallVector<std::optional<unsigned>, 2> Sides;
      for (uint32_t Edge : Edges)
        Sides.push_back(sideTowards(*Branch, originAhead(edge(Edge).To, Branch->getParent())));
      for (size_t Each = 0; Each < Edges.size(); Each++) {
        // An edge into code that several blocks share is known by the other.
        std::optional<unsigned> Side = Sides[Each], Other = Sides[Edges.size() - 1 - Each];
        if (!Side && Other)
          Side = 1 - *Other;
        if (Side && Branch->getSuccessor(*Side)->getSinglePredecessor())
          countAs(Edges[Each], FirstBlocks.lookup(Branch->getSuccessor(*Side)));
      }
    }
  }

  // Where both sides lead to the target, only one without accesses can have no code on the way.
  static std::optional<unsigned> sideTowards(const BranchInst &Branch, const BasicBlock *Target) {
    auto Likelihood = [&](const BasicBlock *Side) {
      if (!Target || (Side != Target && Side->getSingleSuccessor() != Target))
        return 0;
      return Side == Target || none_of(*Side, std::mem_fn(&Instruction::mayReadOrWriteMemory)) ? 2
                                                                                               : 1;
    };
    int Left = Likelihood(Branch.getSuccessor(0)), Right = Likelihood(Branch.getSuccessor(1));
    return Left == Right ? std::nullopt : std::optional<unsigned>(Right > Left);
  }

  // The first IR block, after `From`, that the stretches from here on were made for.
  const BasicBlock *originAhead(uint32_t Each, const BasicBlock *From) const {
    for (;; Each = edge(OutOf[Each][0]).To) {
      SourceIndex Origin = Compiled.Stretches[Each].Origin;
      const BasicBlock *Made = Origin ? Sources[Origin].At->getParent() : nullptr;
      if ((Made && Made != From) || OutOf[Each].size() != 1 || Into[Each].size() != 1)
        return Made;
    }
  }

  HeadMap findHeads() const {
    HeadMap Heads;
    for (uint32_t Each = 0; Each < Into.size(); Each++)
      if (SourceIndex Origin = Compiled.Stretches[Each].Origin; Origin && beginsOrigin(Each))
        Heads[Sources[Origin].At->getParent()].push_back(Each);
    return Heads;
  }

  // The IR block that a stretch begins, and its twins that have no code but a branch to this.
  Twins twinsAt(uint32_t Head, const HeadMap &Heads) const {
    const BasicBlock *Own = Sources[Compiled.Stretches[Head].Origin].At->getParent();
    Twins Found;
    Found.insert(Own);
    auto AddAfter = [&](const BasicBlock *Before) {
      if (is_contained(successors(Before), Own))
        return;
      auto Twin = find_if(successors(Before), [&](const BasicBlock *Next) {
        return !Heads.count(Next) && areTwins(*Next, *Own);
      });
      if (Twin != succ_end(Before))
        Found.insert(*Twin);
    };
    for (uint32_t Edge : Into[Head]) {
      uint32_t From = edge(Edge).From;
      if (edge(Edge).IsIndirect)
        continue;
      if (!Counts[From] && Into[From].size() == 1) // the empty stretch after a branch
        From = edge(Into[From][0]).From;
      if (SourceIndex Origin = Compiled.Stretches[From].Origin)
        AddAfter(Sources[Origin].At->getParent());
      for (auto [Block, Weight] : Counts[From].value_or(BlockSum()))
        if (Weight == 1)
          AddAfter(P.Blocks[Block].First->getParent());
    }
    return Found;
  }

  // Merged code loses its sources, and so its witnesses. But a stretch that is all that is left of
  // some twins runs once for each of them, and the same holds for what follows.
  void addMergedBlocks() {
    HeadMap Heads = findHeads();
    DenseSet<const BasicBlock *> Followed;
    for (uint32_t Seed = 0; Seed < Into.size(); Seed++) {
      if (Counts[Seed] || !Compiled.Stretches[Seed].Origin || !beginsOrigin(Seed))
        continue;
      for (std::vector<Twins> Pending = {twinsAt(Seed, Heads)}; !Pending.empty();) {
        Twins Group = std::move(Pending.back());
        Pending.pop_back();
        if (Group.size() > 1 && Followed.insert(Group[0]).second && countAsTwins(Group, Heads))
          append_range(Pending, twinsAfter(Group));
      }
      Counts.solve();
    }
  }

  // False if several of them have code of their own.
  bool countAsTwins(const Twins &Group, const HeadMap &Heads) {
    BlockSum Total;
    Equations::Unknowns Left;
    for (const BasicBlock *BB : Group) {
      addTo(Total, {{FirstBlocks.lookup(BB), 1}}, 1);
      append_range(Left, Heads.lookup(BB));
    }
    if (Left.size() == 1)
      Counts.set(Left[0], std::move(Total));
    return Left.size() <= 1;
  }

  // Stretches are laid out mostly after those that lead to them, so few rounds are needed.
  void guessTheRest() {
    for (bool IgnoresCycles = false, Moved = true; Moved || !IgnoresCycles;) {
      IgnoresCycles = !Moved;
      Moved = false;
      for (uint32_t Each = 0; Each < Into.size(); Each++)
        Moved |= !Counts[Each] && guess(Each, IgnoresCycles);
    }
  }

  bool guess(uint32_t Each, bool IgnoresCycles) {
    auto CanGuess = [&](uint32_t Edge) { return Counts[Edge] || Counts[edge(Edge).From]; };
    if (none_of(Into[Each], CanGuess) || !(IgnoresCycles || all_of(Into[Each], CanGuess)))
      return false;
    BlockSum Total;
    for (uint32_t Edge : Into[Each]) {
      if (!CanGuess(Edge))
        continue;
      Counts.set(Edge, guessEdge(Edge));
      addTo(Total, Counts[Edge].value_or(BlockSum()), 1);
    }
    Counts.set(Each, std::move(Total));
    Counts.solve();
    return true;
  }

  // Its share of what the stretch's known edges leave.
  BlockSum guessEdge(uint32_t Edge) const {
    uint32_t From = edge(Edge).From;
    BlockSum Left = Counts[From].value_or(BlockSum()), Share;
    double Open = 0;
    for (uint32_t Sibling : OutOf[From]) {
      if (const std::optional<BlockSum> &Known = Counts[Sibling])
        addTo(Left, *Known, -1);
      else
        Open += edge(Sibling).Probability;
    }
    addTo(Share, Left, Open > 0 ? edge(Edge).Probability / Open : 0);
    return Share;
  }

  const Plan &P;
  ArrayRef<SourceInstruction> Sources;
  const CompiledFunction &Compiled;
  std::vector<Equations::Unknowns> Into, OutOf; // by stretch
  Equations Counts;
  DenseMap<const BasicBlock *, uint32_t> FirstBlocks;
  MapVector<SourceIndex, Instructions> Copies;
};

} // namespace

std::vector<SourceInstruction> listSources(const Plan &P, ArrayRef<const Instruction *> Originals) {
  DenseMap<const Instruction *, uint32_t> BlockOf;
  for (uint32_t Index = 0; Index < P.Blocks.size(); Index++) {
    const Block &Each = P.Blocks[Index];
    for (const Instruction &I : make_range(Each.First->getIterator(), ++Each.Last->getIterator()))
      BlockOf[&I] = Index;
  }
  std::vector<SourceInstruction> Sources = {{nullptr, 0}};
  for (const Instruction *I : Originals) {
    const Instruction *Listed = BlockOf.count(I) ? I : &*I->getParent()->getFirstInsertionPt();
    Sources.push_back({I, BlockOf.lookup(Listed)});
  }
  return Sources;
}

std::vector<BlockSum> countStretches(const Plan &P, ArrayRef<SourceInstruction> Sources,
                                     const CompiledFunction &Compiled) {
  return FlowSolver(P, Sources, Compiled).run();
}

} // namespace mprof
