#include "pass/describe/MachineGraph.h"

#include "pass/x86/MachineFacts.h"

#include "llvm/CodeGen/MachineBranchProbabilityInfo.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

namespace mprof {
namespace {

uint32_t frameSizeOf(const MachineFrameInfo &Frame) {
  uint64_t Size = 0;
  for (int Slot = Frame.getObjectIndexBegin(); Slot < Frame.getObjectIndexEnd(); Slot++)
    if (!Frame.isDeadObjectIndex(Slot) && Frame.isSpillSlotObjectIndex(Slot))
      Size += Frame.getObjectSize(Slot);
  return Frame.hasCalls()
             ? alignTo(Size + Frame.getMaxCallFrameSize() + sizeof(void *), x86::StackAlignment)
             : Size;
}

MachineInstruction::Role roleOf(const MachineInstr &I) {
  if (I.isCall())
    return I.getOperand(0).isReg() ? MachineInstruction::IndirectCall
                                   : MachineInstruction::DirectCall;
  if (I.isReturn())
    return MachineInstruction::Return;
  if (I.isConditionalBranch() || I.isIndirectBranch())
    return MachineInstruction::Branch;
  return I.mayStore() ? MachineInstruction::Store : MachineInstruction::Other;
}

class GraphBuilder {
public:
  GraphBuilder(MachineGraph &Graph, const GraphRecorder::OriginMap &Origins)
      : Graph(Graph), Origins(Origins) {}

  void build(MachineFunction &F) {
    Graph.Size.Alignment = F.getAlignment().value();
    Graph.Size.Frame = frameSizeOf(F.getFrameInfo());
    for (MachineBasicBlock &Block : F)
      addBlock(Block);
    for (auto [Edge, Target] : Jumps)
      Graph.Edges[Edge].To = Starts[Target];
  }

private:
  void addBlock(MachineBasicBlock &Block) {
    SourceIndex Origin = Origins.lookup(Block.getBasicBlock());
    Starts[&Block] = Graph.Stretches.size();
    Graph.Stretches.push_back({Origin, Block.isEHPad()});
    float Left = 1; // the share of the block's runs that get this far
    for (MachineInstr &I : Block) {
      if (I.isMetaInstruction())
        continue;
      addInstruction(I);
      if (I.isIndirectBranch()) {
        for (MachineBasicBlock *Target : Block.successors())
          addJump(Target, probabilityOf(Block, Target), true);
      } else if (I.isBranch() && I.getOperand(0).isMBB()) {
        MachineBasicBlock *Target = I.getOperand(0).getMBB();
        float Taken = I.isBarrier() ? 1 : std::min(1.F, probabilityOf(Block, Target) / Left);
        addJump(Target, Taken);
        if (!I.isBarrier())
          goOn(Origin, 1 - Taken);
        Left = std::max(Left * (1 - Taken), std::numeric_limits<float>::epsilon());
      } else if (I.isCall() && I.isReturn() && !I.isBarrier()) {
        addConditionalExit(Origin);
      } else if (I.isCall() && !I.isBarrier()) {
        goOn(Origin, 1);
      }
      if (I.isBarrier())
        return;
    }
    MachineBasicBlock *Next = Block.getNextNode();
    if (!Next || !Block.isSuccessor(Next) || Next->isEHPad())
      return;
    if (Next->getAlignment() > 1) {
      goOn(Origin, 1);
      Graph.PaddingAfter[Graph.Code.size() - 1] = current();
    }
    addJump(Next, 1);
  }

  void addInstruction(MachineInstr &I) {
    Graph.Code.push_back({current(), I.getDebugLoc() ? I.getDebugLoc().getLine() : 0, 0, 0,
                          roleOf(I), false, false});
    const Function &F = I.getMF()->getFunction();
    I.setDebugLoc(DILocation::get(F.getContext(), Graph.Code.size(), 0, F.getSubprogram()));
    I.clearFlag(MachineInstr::FrameSetup); // or it would get no line
  }

  // A tail call that is also a conditional jump leads to an empty stretch with no way out.
  void addConditionalExit(SourceIndex Origin) {
    constexpr float Even = 0.5;
    Graph.Code.back().Does = MachineInstruction::Branch;
    Graph.Edges.push_back({current(), current() + 2, Even, false});
    goOn(Origin, Even);
    Graph.Stretches.push_back({Origin, false});
  }

  float probabilityOf(MachineBasicBlock &From, MachineBasicBlock *To) const {
    if (!From.isSuccessor(To))
      return 0;
    return float(Branches.getEdgeProbability(&From, To).getNumerator()) /
           float(BranchProbability::getDenominator());
  }

  uint32_t current() const { return Graph.Stretches.size() - 1; }

  void goOn(SourceIndex Origin, float Probability) {
    Graph.Edges.push_back({current(), current() + 1, Probability, false});
    Graph.Stretches.push_back({Origin, false});
  }

  void addJump(MachineBasicBlock *Target, float Probability, bool IsIndirect = false) {
    Jumps.emplace_back(Graph.Edges.size(), Target);
    Graph.Edges.push_back({current(), 0, Probability, IsIndirect});
  }

  MachineGraph &Graph;
  const GraphRecorder::OriginMap &Origins;
  MachineBranchProbabilityInfo Branches;
  DenseMap<MachineBasicBlock *, uint32_t> Starts;
  std::vector<std::pair<size_t, MachineBasicBlock *>> Jumps; // edges whose ends are not yet known
};

class RecordGraph : public MachineFunctionPass {
public:
  explicit RecordGraph(GraphRecorder &Recorder) : MachineFunctionPass(ID), Recorder(Recorder) {}

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

  bool runOnMachineFunction(MachineFunction &F) override {
    if (F.getFunction().getSubprogram())
      GraphBuilder(Recorder.Graphs[&F.getFunction()], Recorder.Origins).build(F);
    return false;
  }

private:
  static inline char ID;
  GraphRecorder &Recorder;
};

} // namespace

GraphRecorder::GraphRecorder(ArrayRef<Function *> Functions) {
  for (Function *F : Functions)
    for (BasicBlock &BB : *F)
      Origins[&BB] = BB.front().getDebugLoc().getLine();
}

void GraphRecorder::add(Pass *Added) {
  if (Added->getPassName().contains("Assembly Printer"))
    legacy::PassManager::add(new RecordGraph(*this));
  legacy::PassManager::add(Added);
}

} // namespace mprof
