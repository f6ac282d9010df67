#include "pass/loops/Operators.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace mprof {
namespace {

// Whether `Later` can only be reached from `Earlier`, with no write on the way.
bool followsQuietly(const Instruction *Earlier, const Instruction *Later) {
  constexpr unsigned LongestWay = 128;
  for (unsigned Steps = 0; Later != Earlier; ++Steps) {
    const BasicBlock *Before = Later->getParent()->getSinglePredecessor();
    Later = Later->getPrevNode() ? Later->getPrevNode()
            : Before             ? Before->getTerminator()
                                 : nullptr;
    if (!Later || Steps == LongestWay || hasEffect(*Later))
      return false;
  }
  return true;
}

// Of a helper such as `int max(int a, int b)`, which the source view does not inline.
mprof_operator operatorOfHelper(Function &F) {
  if (F.isDeclaration() || F.isInterposable() || F.arg_size() != 2)
    return MPROF_OPERATOR_NONE;
  Value *Result = nullptr;
  for (Instruction &I : instructions(F)) {
    auto *Return = dyn_cast<ReturnInst>(&I);
    if ((Return && Result) || hasEffect(I) || (isa<CallBase>(I) && !isa<IntrinsicInst>(I)))
      return MPROF_OPERATOR_NONE;
    Result = Return ? Return->getReturnValue() : Result;
  }
  auto AreArguments = [&](Value *A, Value *B) {
    return isa<Argument>(A) && isa<Argument>(B) && A != B;
  };
  if (auto *Binary = dyn_cast_or_null<BinaryOperator>(Result))
    return AreArguments(Binary->getOperand(0), Binary->getOperand(1))
               ? operatorAt(Binary->getOperandUse(1))
               : MPROF_OPERATOR_NONE;
  Choice Made = {};
  auto *Branch = dyn_cast<BranchInst>(F.getEntryBlock().getTerminator());
  if (auto *Select = dyn_cast_or_null<SelectInst>(Result))
    Made = {Select->getCondition(), Select->getTrueValue(), Select->getFalseValue()};
  else if (!Result || !Branch || !Branch->isConditional() || soleResultOf(*Branch, Made) != Result)
    return MPROF_OPERATOR_NONE;
  auto *Test = dyn_cast<CmpInst>(Made.Condition);
  return Test && AreArguments(Made.IfTrue, Made.IfFalse)
             ? extremeOf(*Test, Made.IfFalse, Made.IfTrue, true)
             : MPROF_OPERATOR_NONE;
}

mprof_operator operatorOfCall(const CallInst &Call) {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::fmuladd:
  case Intrinsic::fma:
  case Intrinsic::vector_reduce_add:
  case Intrinsic::vector_reduce_fadd:
    return MPROF_OPERATOR_ADD;
  case Intrinsic::vector_reduce_mul:
  case Intrinsic::vector_reduce_fmul:
    return MPROF_OPERATOR_MULTIPLY;
  case Intrinsic::vector_reduce_and:
    return MPROF_OPERATOR_AND;
  case Intrinsic::vector_reduce_or:
    return MPROF_OPERATOR_OR;
  case Intrinsic::vector_reduce_xor:
    return MPROF_OPERATOR_XOR;
  case Intrinsic::smin:
  case Intrinsic::minnum:
  case Intrinsic::vector_reduce_smin:
  case Intrinsic::vector_reduce_fmin:
    return MPROF_OPERATOR_MIN;
  case Intrinsic::smax:
  case Intrinsic::maxnum:
  case Intrinsic::vector_reduce_smax:
  case Intrinsic::vector_reduce_fmax:
    return MPROF_OPERATOR_MAX;
  case Intrinsic::umin:
  case Intrinsic::vector_reduce_umin:
    return MPROF_OPERATOR_UNSIGNED_MIN;
  case Intrinsic::umax:
  case Intrinsic::vector_reduce_umax:
    return MPROF_OPERATOR_UNSIGNED_MAX;
  default:
    return Call.getCalledFunction() ? operatorOfHelper(*Call.getCalledFunction())
                                    : MPROF_OPERATOR_NONE;
  }
}

} // namespace

bool isSameValue(const Value *A, const Value *B, unsigned Depth) {
  if (A == B)
    return true;
  const auto *First = dyn_cast<Instruction>(A), *Second = dyn_cast<Instruction>(B);
  if (!First || !Second || Depth == DeepestComparison || !First->isSameOperationAs(Second) ||
      isa<PHINode, AllocaInst>(First) || hasEffect(*First))
    return false;
  if (First->mayReadFromMemory() && !followsQuietly(First, Second) &&
      !followsQuietly(Second, First))
    return false;
  return std::equal(First->op_begin(), First->op_end(), Second->op_begin(),
                    [&](const Value *X, const Value *Y) { return isSameValue(X, Y, Depth + 1); });
}

bool hasEffect(const Instruction &I) {
  return I.mayHaveSideEffects() && !I.isLifetimeStartOrEnd() && !I.isDebugOrPseudoInst();
}

const Value *beforeWidening(const Value *V) {
  while (isa<SExtInst, ZExtInst, FPExtInst, FreezeInst>(V))
    V = cast<Instruction>(V)->getOperand(0);
  return V;
}

bool isWiderInteger(const Value &V, const Value &Variable) {
  const Type *Own = beforeWidening(&V)->getType();
  return !isa<Constant>(V) && Own->isIntegerTy() &&
         Own->getIntegerBitWidth() > beforeWidening(&Variable)->getType()->getScalarSizeInBits();
}

const BasicBlock *endOfQuietArm(const BasicBlock *Arm, const Instruction *Allowed) {
  bool IsQuiet = none_of(*Arm, [&](const Instruction &I) { return &I != Allowed && hasEffect(I); });
  return IsQuiet && Arm->getSinglePredecessor() ? Arm->getSingleSuccessor() : nullptr;
}

PHINode *soleResultOf(BranchInst &Branch, Choice &Made) {
  BasicBlock *From[2] = {}, *Join[2] = {};
  for (unsigned Side : {0, 1}) {
    BasicBlock *Arm = Branch.getSuccessor(Side);
    bool IsArm = endOfQuietArm(Arm);
    From[Side] = IsArm ? Arm : Branch.getParent();
    Join[Side] = IsArm ? Arm->getSingleSuccessor() : Arm;
  }
  if (!Join[0] || Join[0] != Join[1])
    return nullptr;
  PHINode *Result = nullptr;
  for (PHINode &Phi : Join[0]->phis()) {
    Choice Values = {Branch.getCondition(), Phi.getIncomingValueForBlock(From[0]),
                     Phi.getIncomingValueForBlock(From[1])};
    // std::max leaves behind a choice between addresses that nothing uses.
    if (Values.IfTrue == Values.IfFalse || Phi.use_empty())
      continue;
    if (Result)
      return nullptr;
    Result = &Phi;
    Made = Values;
  }
  return Result;
}

mprof_operator extremeOf(const CmpInst &Test, const Value *Kept, const Value *Candidate,
                         bool WhenTrue) {
  CmpInst::Predicate Relation = WhenTrue ? Test.getPredicate() : Test.getInversePredicate();
  const Value *Left = Test.getOperand(0), *Right = Test.getOperand(1);
  Kept = beforeWidening(Kept);
  if (isSameValue(beforeWidening(Left), Kept)) {
    std::swap(Left, Right);
    Relation = CmpInst::getSwappedPredicate(Relation);
  }
  if (!isSameValue(beforeWidening(Right), Kept) ||
      !isSameValue(beforeWidening(Left), beforeWidening(Candidate)))
    return MPROF_OPERATOR_NONE;
  // A candidate that changes when it is stored would not be the one that was compared.
  bool ChangesSign = isa<SExtInst, ZExtInst>(Right) && isa<SExtInst, ZExtInst>(Left) &&
                     isa<SExtInst>(Left) != isa<SExtInst>(Right) &&
                     (isa<SExtInst>(Left) || beforeWidening(Left)->getType() == Kept->getType());
  if (isWiderInteger(*Left, *Kept) || ChangesSign)
    return MPROF_OPERATOR_NONE;
  bool IsUnsigned = Test.isUnsigned() || isa<ZExtInst>(Right);
  StringRef Name = CmpInst::getPredicateName(Relation).take_back(2);
  if (Name == "gt" || Name == "ge")
    return IsUnsigned ? MPROF_OPERATOR_UNSIGNED_MAX : MPROF_OPERATOR_MAX;
  if (Name == "lt" || Name == "le")
    return IsUnsigned ? MPROF_OPERATOR_UNSIGNED_MIN : MPROF_OPERATOR_MIN;
  return MPROF_OPERATOR_NONE;
}

mprof_operator operatorAt(const Use &Operand) {
  const auto *I = cast<Instruction>(Operand.getUser());
  switch (I->getOpcode()) {
  case Instruction::Add:
  case Instruction::FAdd:
    return MPROF_OPERATOR_ADD;
  case Instruction::Sub:
  case Instruction::FSub:
    return Operand.getOperandNo() == 0 ? MPROF_OPERATOR_ADD : MPROF_OPERATOR_NONE;
  case Instruction::Mul:
  case Instruction::FMul:
    return MPROF_OPERATOR_MULTIPLY;
  case Instruction::And:
    return MPROF_OPERATOR_AND;
  case Instruction::Or:
    return MPROF_OPERATOR_OR;
  case Instruction::Xor:
    return MPROF_OPERATOR_XOR;
  case Instruction::Call: {
    const auto &Call = cast<CallInst>(*I);
    if (const auto *Checked = dyn_cast<WithOverflowInst>(&Call)) {
      if (Checked->getBinaryOp() == Instruction::Sub && Operand.getOperandNo() != 0)
        return MPROF_OPERATOR_NONE;
      return Checked->getBinaryOp() == Instruction::Mul ? MPROF_OPERATOR_MULTIPLY
                                                        : MPROF_OPERATOR_ADD;
    }
    bool IsFactor = Call.arg_size() == 3 && Operand.getOperandNo() != 2;
    return IsFactor ? MPROF_OPERATOR_NONE : operatorOfCall(Call);
  }
  default:
    return MPROF_OPERATOR_NONE;
  }
}

} // namespace mprof
