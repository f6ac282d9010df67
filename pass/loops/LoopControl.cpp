// Iterations can run side by side only if their number is known before the first one starts. So a
// loop needs one way out, decided by inductions and by values that it does not change.
#include "pass/loops/LoopControl.h"

#include "pass/flang/Marks.h"
#include "pass/loops/Operators.h"
#include "pass/prepare/Iterators.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"

#include <map>

using namespace llvm;

namespace mprof {
namespace {

constexpr unsigned LargestTest = 256; // in instructions; bounds the time that we take

// Whether every way from an exit ends in a throw, exit() or a failed assertion of its own, without
// joining `Ordinary` blocks.
bool isAbnormal(BasicBlock *Exit, const SmallPtrSetImpl<const BasicBlock *> &Ordinary) {
  constexpr unsigned LongestWay = 128;
  SmallSetVector<BasicBlock *, 8> Reached;
  Reached.insert(Exit);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    BasicBlock *BB = Reached[Next];
    if (Next == LongestWay || Ordinary.count(BB) || isa<ReturnInst>(BB->getTerminator()))
      return false;
    if (!BB->isEHPad())
      Reached.insert(succ_begin(BB), succ_end(BB));
  }
  return true;
}

bool writesData(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I) ||
         (Call && !isa<IntrinsicInst>(Call) && Call->mayWriteToMemory());
}

bool isStep(const Instruction &I) {
  return isa<GetElementPtrInst, BitCastInst>(I) || I.getOpcode() == Instruction::Add ||
         I.getOpcode() == Instruction::Sub;
}

Value *withoutCasts(Value *V) {
  while (auto *Cast = dyn_cast<CastInst>(V))
    V = Cast->getOperand(0);
  return V;
}

} // namespace

LoopControl::LoopControl(llvm::Loop &L, ScalarEvolution &Evolution, const DominatorTree &Dominators)
    : L(L), Evolution(Evolution), Dominators(Dominators) {
  findExits();
  if (StoreInst *Step = flang::counterStoreOf(L))
    CounterStore = Step;
}

void LoopControl::findExits() {
  auto IsSteady = [&](Instruction *Exit) {
    if (followsIteratorAlone(*Exit))
      return true;
    auto *Branch = dyn_cast<BranchInst>(Exit);
    return Branch && Branch->isConditional() && L.getLoopLatch() &&
           Dominators.dominates(Branch->getParent(), L.getLoopLatch()) &&
           isForeseeable(Branch->getCondition(), true);
  };
  SmallVector<llvm::Loop::Edge> Exits;
  L.getExitEdges(Exits);
  SmallPtrSet<const BasicBlock *, 16> Ordinary(L.block_begin(), L.block_end());
  // The loop's own test is the first steady one, even if all that follows it is exit().
  auto *Test = find_if(Exits, [&](auto Exit) { return IsSteady(Exit.first->getTerminator()); });
  for (BasicBlock *Next = Test == Exits.end() ? nullptr : Test->second;
       Next && Ordinary.insert(Next).second;)
    Next = Next->getSingleSuccessor();

  bool HasOneTest = Test != Exits.end();
  if (!HasOneTest)
    EarlyExit = L.getHeader()->getTerminator();
  for (auto &Exit : Exits) {
    if (&Exit == Test || Exit.second->isEHPad())
      continue;
    if (isAbnormal(Exit.second, Ordinary))
      AbnormalExits.push_back(Exit);
    else if (IsSteady(Exit.first->getTerminator()))
      HasOneTest = false;
    else
      EarlyExit = Exit.first->getTerminator();
  }
  if (HasOneTest && !EarlyExit && isa<BranchInst>(Test->first->getTerminator()))
    findCounter(cast<BranchInst>(Test->first->getTerminator())->getCondition());
}

void LoopControl::findCounter(Value *Condition) {
  // Iterators may define != as the negation of ==.
  if (auto *Not = dyn_cast<BinaryOperator>(Condition); Not && Not->getOpcode() == Instruction::Xor)
    Condition = Not->getOperand(0);
  auto *Test = dyn_cast<ICmpInst>(Condition);
  for (unsigned Side = 0; Test && Side < 2 && !Counter && !CounterStore; ++Side) {
    Value *Stepping = withoutCasts(Test->getOperand(Side));
    for (PHINode &Phi : L.getHeader()->phis())
      if ((Stepping == &Phi ||
           (L.isRotatedForm() && is_contained(Phi.incoming_values(), Stepping))) &&
          isInduction(Phi))
        Counter = &Phi;
    if (auto *Load = dyn_cast<LoadInst>(Stepping))
      findCounterStore(Load->getPointerOperand());
    if (!isForeseeable(Test->getOperand(!Side), false))
      Counter = nullptr, CounterStore = nullptr;
  }
}

// A counter stays in memory if it is global or its address is taken, as by `push_back(i)`. Whether
// anything else writes it shows only when the loop runs.
void LoopControl::findCounterStore(Value *Variable) {
  if (!isa<AllocaInst, GlobalVariable>(Variable))
    return;
  for (Instruction &I : *L.getLoopLatch())
    if (auto *Store = dyn_cast<StoreInst>(&I); Store && Store->getPointerOperand() == Variable)
      CounterStore = Store;
  if (!CounterStore)
    return;
  auto *Step = dyn_cast<Instruction>(withoutCasts(CounterStore->getValueOperand()));
  auto *Before =
      Step && isStep(*Step) ? dyn_cast<LoadInst>(withoutCasts(Step->getOperand(0))) : nullptr;
  if (!Before || Before->getPointerOperand() != Variable || !CounterStore->isSimple() ||
      !all_of(drop_begin(Step->operands()), [&](Value *V) { return isForeseeable(V, false); }))
    CounterStore = nullptr;
}

// Calls that only serve the test do the same each time, unless a dependence shows otherwise.
bool LoopControl::precedesWrites(Instruction &Reader, const Visited &Seen) const {
  auto Writes = [&](Instruction &I) {
    return writesData(I) && !Seen.count({&I, false}) && !Seen.count({&I, true});
  };
  BasicBlock *BB = Reader.getParent();
  if (std::any_of(BB->begin(), Reader.getIterator(), Writes))
    return false;
  while (BB != L.getHeader()) {
    BB = BB->getSinglePredecessor();
    if (!BB || any_of(*BB, Writes))
      return false;
  }
  return true;
}

// A bound that is read at the top of an iteration shows up as a dependence if the loop changes it.
// One that is read later may have been set by the same iteration.
bool LoopControl::readsUnchangedMemory(Instruction &Reader, const Visited &Seen) const {
  if (Reader.isAtomic())
    return false;
  bool ReadsFirst = precedesWrites(Reader, Seen);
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

// What decides between the arms that meet at the end of `a && b`, or of `a < b ? a : b`; or null.
Value *LoopControl::conditionOf(PHINode &Join) const {
  BasicBlock *Top = Dominators.getNode(Join.getParent())->getIDom()->getBlock();
  auto *Fork = dyn_cast<BranchInst>(Top->getTerminator());
  auto IsArm = [&](BasicBlock *From) { return From == Top || From->getSinglePredecessor() == Top; };
  return Fork && Fork->isConditional() && all_of(Join.blocks(), IsArm) ? Fork->getCondition()
                                                                       : nullptr;
}

bool LoopControl::isForeseeable(Value *Root, bool RootMayStep) const {
  Visited Seen;
  auto Visit = [&](Value *V, bool MayStep) {
    if (auto *I = dyn_cast<Instruction>(V); I && L.contains(I))
      Seen.insert({I, MayStep});
  };
  Visit(Root, RootMayStep);
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    Instruction *I = Seen[Next].getPointer();
    bool MayStep = Seen[Next].getInt();
    if (Next == LargestTest)
      return false;
    auto *Phi = dyn_cast<PHINode>(I);
    if (Phi && Phi->getParent() == L.getHeader()) {
      if (!MayStep || !isInduction(*Phi))
        return false;
      continue;
    }
    if (Value *Condition = Phi ? conditionOf(*Phi) : nullptr)
      Visit(Condition, MayStep);
    else if (Phi)
      return false;
    if (CounterStore && is_contained(I->operands(), CounterStore->getPointerOperand()))
      return false;
    for (Value *Operand : I->operands())
      Visit(Operand, MayStep && !I->mayReadOrWriteMemory());
  }
  return all_of(Seen, [&](auto Each) {
    return !Each.getPointer()->mayReadOrWriteMemory() ||
           readsUnchangedMemory(*Each.getPointer(), Seen);
  });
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
  if (stepOf(Phi) || followsIteratorAlone(Phi))
    return true;
  // Fortran forbids a change to the variable of a `do`, even one that a procedure is passed.
  if (CounterStore && CounterStore->getValueOperand() == &Phi)
    return true;
  if (!L.getLoopLatch())
    return false;
  Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
  // An inner loop may step it, if that always runs equally long.
  if (Phi.getType()->isIntegerTy() &&
      Evolution.isLoopInvariant(
          Evolution.getMinusSCEV(Evolution.getSCEVAtScope(Next, &L), Evolution.getSCEV(&Phi)), &L))
    return true;
  for (unsigned Depth = 0; Next != &Phi; ++Depth) {
    auto *Step = dyn_cast<Instruction>(Next);
    if (!Step || Depth == LargestTest || !isStep(*Step))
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

uint64_t LoopControl::mostIterations() const {
  unsigned Passes = Evolution.getSmallConstantMaxTripCount(&L);
  bool EndsWithTestAlone = L.getExitingBlock() == L.getHeader() && !L.isRotatedForm() &&
                           none_of(*L.getHeader(), std::mem_fn(&Instruction::mayReadOrWriteMemory));
  return Passes ? Passes - EndsWithTestAlone : UINT64_MAX;
}

bool LoopControl::isSteppedOnce(PHINode &Phi) const {
  auto *Step = dyn_cast<Instruction>(withoutCasts(Phi.getIncomingValueForBlock(L.getLoopLatch())));
  return Step && any_of(Step->operands(), [&](Value *V) { return withoutCasts(V) == &Phi; });
}

uint64_t LoopControl::leastStep() const {
  uint64_t Least = 0;
  for (PHINode &Phi : L.getHeader()->phis())
    if (auto Step = stepOf(Phi); Step && *Step && Phi.getType()->isIntegerTy())
      Least = std::min<uint64_t>(Least ? Least : UINT64_MAX, std::abs(*Step));
  return Least;
}

bool LoopControl::isReshaped() const {
  bool HasVectors = false;
  std::map<std::pair<const DILocation *, unsigned>, uint64_t> Copies;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      HasVectors |= I.getType()->isVectorTy();
      if (isa<LoadInst, StoreInst>(I))
        ++Copies[{I.getDebugLoc().get(), I.getOpcode()}];
    }
  auto IsRepeated = [](const auto &Access) { return Access.second > 1; };
  if (uint64_t Step = leastStep())
    return isVectorised(L) || (Step > 1 && (HasVectors || any_of(Copies, IsRepeated)));
  return !Copies.empty() && all_of(Copies, IsRepeated);
}

// Unrolling multiplies every step. Other passes copy an access too, but leave the steps alone.
uint32_t LoopControl::iterationsInPass(uint64_t WrittenStep, unsigned Copies) const {
  uint64_t Step = leastStep(), Factor = 1;
  if (isVectorised(L))
    Factor = Step;
  else if (WrittenStep)
    Factor = Step / WrittenStep;
  if (Step % Copies == 0)
    Factor = std::max<uint64_t>(Factor, Copies);
  return std::clamp<uint64_t>(Factor, 1, UINT32_MAX);
}

MDNode *metadataOf(const llvm::Loop &L) {
  MDNode *Marked = L.getLoopID();
  for (const BasicBlock *BB : L.blocks())
    if (!Marked && L.isLoopExiting(BB) &&
        none_of(L, [&](const llvm::Loop *Inner) { return Inner->contains(BB); }))
      Marked = BB->getTerminator()->getMetadata(LLVMContext::MD_loop);
  return Marked;
}

// The loop that finishes a vector loop's work is marked as vectorised too.
bool isVectorised(const llvm::Loop &L) {
  return findOptionMDForLoopID(metadataOf(L), "llvm.loop.isvectorized") &&
         any_of(L.blocks(), [](const BasicBlock *BB) {
           return any_of(*BB, [](const Instruction &I) {
             return I.getType()->isVectorTy() ||
                    (isa<StoreInst>(I) && I.getOperand(0)->getType()->isVectorTy());
           });
         });
}

} // namespace mprof
