#include "pass/describe/ShortCircuits.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

#include <optional>

using namespace llvm;

namespace mprof {
namespace {

constexpr char SplitTestMark[] = "mprof.split_test";

struct Junction {
  Value *First, *Second;
  bool IsAnd;
};

std::optional<Junction> junctionOf(Value *Condition, const BasicBlock *Home) {
  using namespace PatternMatch;
  auto *Joined = dyn_cast<Instruction>(Condition);
  if (!Joined || Joined->getParent() != Home || !Joined->hasOneUse())
    return std::nullopt;
  Junction Found = {};
  Found.IsAnd = match(Joined, m_LogicalAnd(m_Value(Found.First), m_Value(Found.Second)));
  if (Found.IsAnd || match(Joined, m_LogicalOr(m_Value(Found.First), m_Value(Found.Second))))
    return Found;
  return std::nullopt;
}

unsigned testsIn(Value *Condition, const BasicBlock *Home) {
  std::optional<Junction> Joined = junctionOf(Condition, Home);
  return Joined ? testsIn(Joined->First, Home) + testsIn(Joined->Second, Home) : 1;
}

// The joined condition is left for the back end to drop, since a list of sources has it.
void splitTests(BranchInst &Branch, Value *Condition, const BasicBlock *Home) {
  std::optional<Junction> Joined = junctionOf(Condition, Home);
  if (!Joined) {
    Branch.setCondition(Condition);
    return;
  }
  BasicBlock *BB = Branch.getParent();
  unsigned Undecided = Joined->IsAnd ? 0 : 1;
  BasicBlock *Rest = BasicBlock::Create(BB->getContext(), "", BB->getParent(), BB->getNextNode());
  BranchInst *Second = IRBuilder<>(Rest).CreateCondBr(
      ConstantInt::getTrue(BB->getContext()), Branch.getSuccessor(0), Branch.getSuccessor(1));
  Second->setDebugLoc(Branch.getDebugLoc());
  Second->setMetadata(SplitTestMark, MDNode::get(BB->getContext(), {}));
  Branch.getSuccessor(Undecided)->replacePhiUsesWith(BB, Rest);
  for (PHINode &Phi : Branch.getSuccessor(1 - Undecided)->phis())
    Phi.addIncoming(Phi.getIncomingValueForBlock(BB), Rest);
  Branch.setSuccessor(Undecided, Rest);
  splitTests(*Second, Joined->Second, Home);
  splitTests(Branch, Joined->First, Home);
}

} // namespace

void splitShortCircuit(BranchInst &Branch, unsigned MachineTests) {
  // A loop's latch stays whole, so that the loop keeps its shape.
  if (Branch.isConditional() && MachineTests > 1 && !Branch.hasMetadata(LLVMContext::MD_loop) &&
      !is_contained(successors(&Branch), Branch.getParent()) &&
      Branch.getSuccessor(0) != Branch.getSuccessor(1) &&
      testsIn(Branch.getCondition(), Branch.getParent()) == MachineTests)
    splitTests(Branch, Branch.getCondition(), Branch.getParent());
}

const BasicBlock *nextSplitTest(const BasicBlock &BB) {
  const BasicBlock *Next = BB.getNextNode();
  return Next && Next->getTerminator()->getMetadata(SplitTestMark) ? Next : nullptr;
}

} // namespace mprof
