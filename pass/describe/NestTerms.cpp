#include "pass/describe/NestTerms.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace mprof {
namespace {

constexpr unsigned LargestTerm = 96; // in operations; bounds the runtime's work too
constexpr unsigned WidestMask = 31;  // a cast to fewer bits than an int's is meant to wrap

const SCEV *withoutCasts(const SCEV *Value) {
  while (const auto *Cast = dyn_cast<SCEVCastExpr>(Value))
    Value = Cast->getOperand(0);
  return Value;
}

// A loop goes on while `Counter Holds Limit`.
struct LoopTest {
  const SCEVAddRecExpr *Counter = nullptr;
  const SCEV *Limit = nullptr;
  CmpInst::Predicate Holds = CmpInst::ICMP_NE;
  int64_t Step = 0;
};

LoopTest readTest(const llvm::Loop &L, const BasicBlock &Test, ScalarEvolution &SE) {
  const auto *Branch = dyn_cast<BranchInst>(Test.getTerminator());
  const auto *Compare = Branch ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
  for (unsigned Side = 0; Compare && Side < 2; Side++) {
    const auto *Counter =
        dyn_cast<SCEVAddRecExpr>(withoutCasts(SE.getSCEV(Compare->getOperand(Side))));
    const auto *Step = Counter && Counter->getLoop() == &L
                           ? dyn_cast<SCEVConstant>(Counter->getStepRecurrence(SE))
                           : nullptr;
    if (!Step || !Step->getAPInt().isSignedIntN(32))
      continue;
    CmpInst::Predicate Holds = Side ? Compare->getSwappedPredicate() : Compare->getPredicate();
    return {Counter, SE.getSCEV(Compare->getOperand(1 - Side)),
            L.contains(Branch->getSuccessor(0)) ? Holds : CmpInst::getInversePredicate(Holds),
            Step->getAPInt().getSExtValue()};
  }
  return {};
}

} // namespace

LoadInst *reloadBehind(PHINode &Phi, const llvm::Loop &Within, ScalarEvolution &SE) {
  SmallSetVector<Value *, 8> Sources;
  Sources.insert(&Phi);
  LoadInst *Found = nullptr;
  for (size_t Index = 0; Index < Sources.size(); Index++) {
    auto *I = dyn_cast<Instruction>(Sources[Index]);
    if (!I || !Within.contains(I))
      continue;
    if (isa<PHINode>(I)) {
      Sources.insert(I->value_op_begin(), I->value_op_end());
      continue;
    }
    auto *Load = dyn_cast<LoadInst>(I);
    const SCEV *Address = Load ? SE.getSCEV(Load->getPointerOperand()) : nullptr;
    if (!Load || !SE.isLoopInvariant(Address, &Within) ||
        (Found && Address != SE.getSCEV(Found->getPointerOperand())))
      return nullptr;
    Found = Load;
  }
  return Found;
}

uint32_t NestTerms::add(mprof_term_kind Kind, uint32_t First, uint32_t Second) {
  auto [Entry, IsNew] = Known.try_emplace({uint64_t(First) << 32 | Second, Kind}, Terms.size());
  if (IsNew)
    Terms.push_back({Kind, First, Second});
  return Entry->second;
}

uint32_t NestTerms::combine(mprof_term_kind Kind, uint32_t First, uint32_t Second) {
  return First == MPROF_NONE || Second == MPROF_NONE ? MPROF_NONE : add(Kind, First, Second);
}

uint32_t NestTerms::constant(int64_t Value) {
  return add(MPROF_TERM_CONSTANT, uint32_t(Value), uint64_t(Value) >> 32);
}

uint32_t NestTerms::of(const SCEV *Value, const llvm::Loop &Around) {
  StepsLeft = LargestTerm;
  return convert(Value, Around);
}

uint32_t NestTerms::convert(const SCEV *Value, const llvm::Loop &Around) {
  if (!StepsLeft || isa<SCEVCouldNotCompute>(Value))
    return MPROF_NONE;
  StepsLeft--;
  if (const auto *Number = dyn_cast<SCEVConstant>(Value))
    return Number->getAPInt().isSignedIntN(64) ? constant(Number->getAPInt().getSExtValue())
                                               : MPROF_NONE;
  if (const auto *Opaque = dyn_cast<SCEVUnknown>(Value))
    return ofOpaque(Opaque->getValue(), Around);
  if (const auto *Cast = dyn_cast<SCEVCastExpr>(Value)) {
    uint32_t Operand = convert(Cast->getOperand(0), Around);
    uint64_t Bits = SE.getTypeSizeInBits(Cast->getOperand(0)->getType());
    return isa<SCEVZeroExtendExpr>(Cast) && Bits <= WidestMask
               ? combine(MPROF_TERM_AND, Operand, constant((INT64_C(1) << Bits) - 1))
               : Operand;
  }
  if (const auto *Quotient = dyn_cast<SCEVUDivExpr>(Value)) {
    uint32_t Dividend = convert(Quotient->getLHS(), Around);
    return combine(MPROF_TERM_DIVIDE, Dividend, convert(Quotient->getRHS(), Around));
  }
  if (const auto *Steps = dyn_cast<SCEVAddRecExpr>(Value))
    return ofRecurrence(Steps, Around);
  const auto *List = dyn_cast<SCEVNAryExpr>(Value);
  if (!List)
    return MPROF_NONE;
  mprof_term_kind Kind = isa<SCEVAddExpr>(List)                  ? MPROF_TERM_ADD
                         : isa<SCEVMulExpr>(List)                ? MPROF_TERM_MULTIPLY
                         : isa<SCEVSMaxExpr, SCEVUMaxExpr>(List) ? MPROF_TERM_MAX
                                                                 : MPROF_TERM_MIN;
  uint32_t Result = convert(List->getOperand(0), Around);
  for (const SCEV *Operand : drop_begin(List->operands()))
    Result = combine(Kind, Result, convert(Operand, Around));
  return Result;
}

uint32_t NestTerms::ofRecurrence(const SCEVAddRecExpr *Steps, const llvm::Loop &Around) {
  const llvm::Loop *L = Steps->getLoop();
  // A counter of a loop around the nest is an input, by way of a phi that steps like it.
  if (!Root.contains(L) && L->contains(&Root) && Steps->isAffine())
    for (PHINode &Phi : L->getHeader()->phis()) {
      const auto *Own =
          SE.isSCEVable(Phi.getType()) ? dyn_cast<SCEVAddRecExpr>(SE.getSCEV(&Phi)) : nullptr;
      if (!Own || Own->getLoop() != L || !Own->isAffine())
        continue;
      uint32_t Back = combine(MPROF_TERM_MULTIPLY, convert(Own->getStart(), Around), constant(-1));
      uint32_t Gone = combine(MPROF_TERM_ADD, ofOpaque(&Phi, Around), Back);
      uint32_t Done = combine(MPROF_TERM_DIVIDE, Gone, convert(Own->getOperand(1), Around));
      uint32_t Moved = combine(MPROF_TERM_MULTIPLY, Done, convert(Steps->getOperand(1), Around));
      return combine(MPROF_TERM_ADD, Moved, convert(Steps->getStart(), Around));
    }
  if (!Steps->isAffine() || !Root.contains(L) || !L->contains(&Around))
    return MPROF_NONE;
  UsesRootCounter |= L == &Root;
  uint32_t Done = add(MPROF_TERM_ITERATION, L->getLoopDepth() - Root.getLoopDepth(), 0);
  uint32_t Moved = combine(MPROF_TERM_MULTIPLY, Done, convert(Steps->getOperand(1), Around));
  return combine(MPROF_TERM_ADD, Moved, convert(Steps->getStart(), Around));
}

uint32_t NestTerms::ofOpaque(Value *V, const llvm::Loop &Around) {
  Type *Of = V->getType();
  if (SE.getTypeSizeInBits(Of) > 64 || (Of->isPointerTy() && Of->getPointerAddressSpace()))
    return MPROF_NONE;
  if (auto *I = dyn_cast<Instruction>(V); I && Root.contains(I)) {
    uint32_t Term = ofInstruction(*I, Around);
    IsHiddenByRoot |=
        Term == MPROF_NONE && &Around != &Root && Loops.getLoopFor(I->getParent()) == &Root;
    return Term;
  }
  size_t Index = find(Inputs, V) - Inputs.begin();
  if (Index == MPROF_MOST_NEST_INPUTS)
    return MPROF_NONE;
  if (Index == Inputs.size())
    Inputs.push_back(V);
  return add(MPROF_TERM_INPUT, Index, 0);
}

// What scalar evolution leaves opaque: row pointers, bounds in memory, and the sizes of containers.
uint32_t NestTerms::ofInstruction(Instruction &I, const llvm::Loop &Around) {
  auto Operand = [&](unsigned Index) { return convert(SE.getSCEV(I.getOperand(Index)), Around); };
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return Load->isSimple() ? combine(MPROF_TERM_LOAD, Operand(0),
                                      divideCeil(SE.getTypeSizeInBits(I.getType()), 8))
                            : MPROF_NONE;
  if (auto *Phi = dyn_cast<PHINode>(&I)) {
    LoadInst *Reload = reloadBehind(*Phi, *Loops.getLoopFor(I.getParent()), SE);
    return Reload ? ofInstruction(*Reload, Around) : MPROF_NONE;
  }
  if (isa<FreezeInst>(I))
    return Operand(0);
  auto *By = isa<BinaryOperator>(I) ? dyn_cast<ConstantInt>(I.getOperand(1)) : nullptr;
  if (By && I.getOpcode() == Instruction::SDiv)
    return combine(MPROF_TERM_DIVIDE, Operand(0), constant(By->getSExtValue()));
  if (By && I.getOpcode() == Instruction::AShr && By->getZExtValue() < 63)
    return combine(MPROF_TERM_DIVIDE, Operand(0), constant(INT64_C(1) << By->getZExtValue()));
  return MPROF_NONE;
}

NestTerms::Bounds NestTerms::boundsOf(const llvm::Loop &L, const BasicBlock &Test) {
  LoopTest Heading = readTest(L, Test, SE);
  int64_t Direction = Heading.Step < 0 ? -1 : 1;
  uint32_t First = Heading.Counter ? of(Heading.Counter->getStart(), L) : MPROF_NONE;
  uint32_t Passes = of(SE.getExitCount(&L, &Test), L);
  // A limit that is loaded in every iteration is taken to stay as it is.
  if (Passes == MPROF_NONE && Heading.Counter && Heading.Holds != CmpInst::ICMP_EQ) {
    uint32_t Back = combine(MPROF_TERM_MULTIPLY, First, constant(-1));
    uint32_t Way = combine(MPROF_TERM_ADD, of(Heading.Limit, L), Back);
    int64_t Slack = Heading.Step - (CmpInst::isTrueWhenEqual(Heading.Holds) ? 0 : Direction);
    Way = combine(MPROF_TERM_ADD, Way, constant(Slack));
    Passes = combine(MPROF_TERM_DIVIDE, Way, constant(Heading.Step));
  }
  uint32_t Trips = combine(MPROF_TERM_ADD, Passes, constant(L.isLoopLatch(&Test)));
  bool IsCounter =
      First != MPROF_NONE && Heading.Step == Direction && Heading.Counter->getType()->isIntegerTy();
  return {IsCounter ? combine(MPROF_TERM_MULTIPLY, First, constant(Direction)) : constant(0),
          Trips};
}

} // namespace mprof
