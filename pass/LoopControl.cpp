// Iterations can run side by side only if their number is known before the first one starts. So a
// loop needs one way out, decided by inductions and by values that it does not change.
#include "LoopControl.h"

#include "Reductions.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"

#include <map>

using namespace llvm;

namespace mprof {
namespace {

constexpr unsigned DeepestExpression = 12;

// Throwing, exit() and failed assertions are not part of a loop's ordinary course.
bool isAbnormal(const BasicBlock *Exit) {
  constexpr unsigned LongestWay = 16;
  for (unsigned Steps = 0; Exit && Steps < LongestWay; ++Steps) {
    const Instruction *End = Exit->getTerminator();
    if (Exit->isEHPad() || isa<UnreachableInst>(End))
      return true;
    Exit = isa<InvokeInst>(End) ? End->getSuccessor(0) : Exit->getSingleSuccessor();
  }
  return false;
}

bool writesData(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I) ||
         (Call && !isa<IntrinsicInst>(Call) && Call->mayWriteToMemory());
}

bool precedesWrites(Instruction &I, const BasicBlock *Header) {
  BasicBlock *BB = I.getParent();
  if (std::any_of(BB->begin(), I.getIterator(), writesData))
    return false;
  while (BB != Header) {
    BB = BB->getSinglePredecessor();
    if (!BB || any_of(*BB, writesData))
      return false;
  }
  return true;
}

} // namespace

LoopControl::LoopControl(llvm::Loop &L, ScalarEvolution &Evolution,
                         const DominatorTree &Dominators)
    : L(L), Evolution(Evolution), Dominators(Dominators) {
  findExits();
}

void LoopControl::findExits() {
  auto IsSteady = [&](Instruction *Exit) {
    auto *Branch = dyn_cast<BranchInst>(Exit);
    return Branch && Branch->isConditional() && L.getLoopLatch() &&
           Dominators.dominates(Branch->getParent(), L.getLoopLatch()) &&
           isForeseeable(Branch->getCondition(), true);
  };
  SmallVector<BranchInst *> Tests;
  for (BasicBlock *BB : L.blocks())
    for (BasicBlock *Next : successors(BB)) {
      if (L.contains(Next))
        continue;
      if (IsSteady(BB->getTerminator()) && (Tests.empty() || !isAbnormal(Next)))
        Tests.push_back(cast<BranchInst>(BB->getTerminator()));
      else if (!isAbnormal(Next))
        EarlyExit = BB->getTerminator();
    }
  if (Tests.empty() && !EarlyExit)
    EarlyExit = L.getHeader()->getTerminator();
  if (Tests.size() == 1 && !EarlyExit)
    Counter = comparedInduction(Tests.front()->getCondition());
}

PHINode *LoopControl::comparedInduction(Value *Condition) const {
  // Iterators may define != as the negation of ==.
  if (auto *Not = dyn_cast<BinaryOperator>(Condition); Not && Not->getOpcode() == Instruction::Xor)
    Condition = Not->getOperand(0);
  auto *Test = dyn_cast<ICmpInst>(Condition);
  for (unsigned Side = 0; Test && Side < 2; ++Side) {
    Value *Stepping = Test->getOperand(Side);
    while (auto *Cast = dyn_cast<CastInst>(Stepping))
      Stepping = Cast->getOperand(0);
    for (PHINode &Phi : L.getHeader()->phis())
      if ((Stepping == &Phi ||
           (L.isRotatedForm() && is_contained(Phi.incoming_values(), Stepping))) &&
          isInduction(Phi) && isForeseeable(Test->getOperand(!Side), false))
        return &Phi;
  }
  return nullptr;
}

// A bound that is read at the top of an iteration shows up as a dependence if the loop changes it.
// One that is read later may have been set by the same iteration.
bool LoopControl::readsUnchangedMemory(Instruction &Reader) const {
  if (Reader.isAtomic())
    return false;
  bool ReadsFirst = precedesWrites(Reader, L.getHeader());
  auto *Load = dyn_cast<LoadInst>(&Reader);
  if (ReadsFirst || !Load)
    return ReadsFirst;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      auto *Store = dyn_cast<StoreInst>(&I);
      if (Store ? isSameValue(Store->getPointerOperand(), Load->getPointerOperand())
                : writesData(I))
        return false;
    }
  return true;
}

bool LoopControl::isForeseeable(Value *V, bool MayStep, unsigned Depth) const {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !L.contains(I))
    return true;
  if (Depth == DeepestExpression)
    return false;
  if (auto *Phi = dyn_cast<PHINode>(I)) {
    if (Phi->getParent() == L.getHeader())
      return MayStep && isInduction(*Phi);
    // The end of `a && b`, or of `a < b ? a : b`.
    auto *Fork = dyn_cast<BranchInst>(
        Dominators.getNode(Phi->getParent())->getIDom()->getBlock()->getTerminator());
    auto IsArm = [&](BasicBlock *From) {
      return From == Fork->getParent() || From->getSinglePredecessor() == Fork->getParent();
    };
    if (!Fork || !Fork->isConditional() || !all_of(Phi->blocks(), IsArm) ||
        !isForeseeable(Fork->getCondition(), MayStep, Depth + 1))
      return false;
  } else if (I->mayReadOrWriteMemory()) {
    if (!readsUnchangedMemory(*I))
      return false;
    MayStep = false;
  }
  return all_of(I->operands(),
                [&](Value *Operand) { return isForeseeable(Operand, MayStep, Depth + 1); });
}

std::optional<int64_t> LoopControl::stepOf(PHINode &Phi) const {
  const auto *Sequence = Evolution.isSCEVable(Phi.getType())
                             ? dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(&Phi))
                             : nullptr;
  const auto *Step = Sequence && Sequence->getLoop() == &L
                         ? dyn_cast<SCEVConstant>(Sequence->getStepRecurrence(Evolution))
                         : nullptr;
  if (!Step || !Step->getAPInt().isSignedIntN(64))
    return std::nullopt;
  return Step->getAPInt().getSExtValue();
}

// Scalar evolution knows neither vectors nor steps that are read from memory.
bool LoopControl::isInduction(PHINode &Phi) const {
  if (stepOf(Phi))
    return true;
  if (!L.getLoopLatch())
    return false;
  Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
  for (unsigned Depth = 0; Next != &Phi; ++Depth) {
    auto *Step = dyn_cast<Instruction>(Next);
    if (!Step || Depth == DeepestExpression ||
        !(isa<GetElementPtrInst, BitCastInst>(Step) || Step->getOpcode() == Instruction::Add ||
          Step->getOpcode() == Instruction::Sub))
      return false;
    auto IsFixed = [&](Value *V) { return isForeseeable(V, false); };
    if (Step->getOpcode() == Instruction::Add && IsFixed(Step->getOperand(0)))
      Next = Step->getOperand(1);
    else if (all_of(drop_begin(Step->operands()), IsFixed))
      Next = Step->getOperand(0);
    else
      return false;
  }
  return true;
}

// Clang opens a scope at the keyword of a `for`, and none for `while` or `do`.
bool LoopControl::isFor() const {
  const DILocation *Start = L.getStartLoc().get();
  for (const DIScope *Scope = Start ? Start->getScope() : nullptr; Scope; Scope = Scope->getScope())
    if (const auto *Block = dyn_cast<DILexicalBlock>(Scope))
      if (Block->getLine() == Start->getLine() && Block->getColumn() == Start->getColumn())
        return true;
  return false;
}

// The vectoriser has proved that its lanes do not overlap. The unroller proves nothing, and later
// passes may fuse its copies of an access, so each access must still have a copy for each step.
uint32_t LoopControl::reshaping() const {
  bool IsVector = false;
  std::map<std::pair<const DILocation *, unsigned>, uint64_t> Copies;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      IsVector |= I.getType()->isVectorTy();
      if (isa<LoadInst, StoreInst>(I))
        ++Copies[{I.getDebugLoc().get(), I.getOpcode()}];
    }
  if (IsVector && getBooleanLoopAttribute(&L, "llvm.loop.isvectorized"))
    return MPROF_LOOP_RESHAPED;

  uint64_t Factor = 0;
  for (PHINode &Phi : L.getHeader()->phis())
    if (auto Step = stepOf(Phi); Step && *Step && Phi.getType()->isIntegerTy())
      Factor = std::min<uint64_t>(Factor ? Factor : UINT64_MAX, std::abs(*Step));
  if (!Factor) {
    Factor = Copies.empty() ? 1 : UINT64_MAX;
    for (const auto &Access : Copies)
      Factor = std::min(Factor, Access.second);
  }
  if (Factor == 1)
    return 0;
  bool IsWhole = all_of(Copies, [&](const auto &Access) { return Access.second % Factor == 0; });
  bool Writes =
      any_of(Copies, [](const auto &Access) { return Access.first.second == Instruction::Store; });
  bool HasCopies = any_of(Copies, [](const auto &Access) { return Access.second > 1; });
  return (HasCopies || IsVector ? MPROF_LOOP_RESHAPED : 0) |
         (Writes && !IsWhole ? MPROF_LOOP_MERGED : 0);
}

} // namespace mprof
