// The chain of a value is everything computed from it. It is a reduction if each step applies one
// and the same associative operator, or merges other steps, and nothing else looks at any step.
// The only test allowed is the one that makes a minimum, a maximum or a short circuit.
#include "pass/loops/Reductions.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace mprof {
namespace {

// These bound the time that we take.
constexpr unsigned DeepestComparison = 8, LongestChain = 256;

bool hasEffect(const Instruction &I) {
  return I.mayHaveSideEffects() && !I.isLifetimeStartOrEnd() && !I.isDebugOrPseudoInst();
}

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

const Value *beforeWidening(const Value *V) {
  while (isa<SExtInst, ZExtInst, FPExtInst, FreezeInst>(V))
    V = cast<Instruction>(V)->getOperand(0);
  return V;
}

// Whether storing a value in the other's variable could drop bits.
bool isWiderInteger(const Value &V, const Value &Variable) {
  const Type *Own = beforeWidening(&V)->getType();
  return !isa<Constant>(V) && Own->isIntegerTy() &&
         Own->getIntegerBitWidth() > beforeWidening(&Variable)->getType()->getScalarSizeInBits();
}

// A select, or the phi that ends an `if`.
struct Choice {
  Value *Condition, *IfTrue, *IfFalse;
};

// Where an arm of a branch ends, if it does nothing but perhaps `Allowed`.
const BasicBlock *endOfQuietArm(const BasicBlock *Arm, const Instruction *Allowed = nullptr) {
  bool IsQuiet = none_of(*Arm, [&](const Instruction &I) { return &I != Allowed && hasEffect(I); });
  return IsQuiet && Arm->getSinglePredecessor() ? Arm->getSingleSuccessor() : nullptr;
}

// The phi that is a branch's only consequence, or null.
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

// The operator of `Taken = Test ? Candidate : Kept`, or of the reverse if not `WhenTrue`.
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

mprof_operator operatorAt(const Use &Operand);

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

// The operator with which an instruction accumulates into this operand of it.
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

// Whether all that a flag can do is end the program or panic, as an overflow does in a debug build.
bool onlyAborts(const Value &Flag) {
  return all_of(Flag.users(), [](const User *By) {
    if (const auto *Hint = dyn_cast<IntrinsicInst>(By))
      return Hint->getIntrinsicID() == Intrinsic::expect && onlyAborts(*Hint);
    const auto *Branch = dyn_cast<BranchInst>(By);
    const Instruction *End = Branch ? Branch->getSuccessor(0)->getTerminator() : nullptr;
    const auto *Invoke = dyn_cast_or_null<InvokeInst>(End);
    return isa_and_nonnull<UnreachableInst>(End) || (Invoke && Invoke->doesNotReturn());
  });
}

// `a + b < a`, by which an unsigned sum is checked.
bool checksCarry(const Instruction &I) {
  const auto *Sum = isa<ICmpInst>(I) ? dyn_cast<BinaryOperator>(I.getOperand(0)) : nullptr;
  return Sum && Sum->getOpcode() == Instruction::Add &&
         is_contained(Sum->operand_values(), I.getOperand(1)) && onlyAborts(I);
}

class Chain {
public:
  // Uses outside `Within`, if there is one, see only the final value.
  Chain(Instruction &Start, const llvm::Loop *Within) : Start(Start), Within(Within) {}

  // `Twin`, if there is one, has the same value as the start.
  mprof_operator follow(Instruction *Twin = nullptr) {
    Steps.insert(&Start);
    if (Twin)
      Steps.insert(Twin);
    for (size_t Next = 0; Next < Steps.size(); ++Next)
      for (Use &Operand : Steps[Next]->uses())
        if (Next == LongestChain || !addUser(*cast<Instruction>(Operand.getUser()), Operand))
          return MPROF_OPERATOR_NONE;
    bool IsSound =
        all_of(drop_begin(Steps, Twin ? 2 : 1), [&](Instruction *Step) { return check(*Step); });
    bool IsIdempotent = Operator != MPROF_OPERATOR_ADD && Operator != MPROF_OPERATOR_MULTIPLY &&
                        Operator != MPROF_OPERATOR_XOR;
    bool IsLogical = Operator == MPROF_OPERATOR_LOGICAL_AND ||
                     Operator == MPROF_OPERATOR_LOGICAL_OR || Operator == MPROF_OPERATOR_AND ||
                     Operator == MPROF_OPERATOR_OR;
    return IsSound && (IsIdempotent || !Copies) && (IsLogical || !Narrows) ? Operator
                                                                           : MPROF_OPERATOR_NONE;
  }

  bool contains(Value *V) const { return isa<Instruction>(V) && Steps.count(cast<Instruction>(V)); }

  SmallVector<StoreInst *, 1> Stores;

private:
  bool applies(mprof_operator Applied) {
    if (Operator == MPROF_OPERATOR_NONE)
      Operator = Applied;
    return Applied != MPROF_OPERATOR_NONE && Applied == Operator;
  }

  bool addUser(Instruction &User, Use &Operand) {
    if ((Within && !Within->contains(&User)) || checksCarry(User))
      return true;
    if (auto *Store = dyn_cast<StoreInst>(&User)) {
      Stores.push_back(Store);
      return !Within && Operand.getOperandNo() == 0;
    }
    if (auto *Part = dyn_cast<ExtractValueInst>(&User); Part && isa<WithOverflowInst>(Operand)) {
      if (Part->getIndices()[0])
        return onlyAborts(User);
      Steps.insert(&User);
      return true;
    }
    if (isa<BranchInst>(User) || (isa<SelectInst>(User) && Operand.getOperandNo() == 0))
      return addChoice(User);
    if (isa<CmpInst>(User) && !isTruthOfStep(User))
      return all_of(User.uses(), [&](Use &Test) {
        return Test.getOperandNo() == 0 && addChoice(*cast<Instruction>(Test.getUser()));
      });
    Steps.insert(&User);
    return isa<PHINode, SelectInst, CastInst, FreezeInst, CmpInst, InsertElementInst,
               ShuffleVectorInst>(User) ||
           operatorAt(Operand) != MPROF_OPERATOR_NONE;
  }

  // `x != 0`, of a flag.
  bool isTruthOfStep(Instruction &Test) const {
    auto *Compare = dyn_cast<ICmpInst>(&Test);
    auto *Zero = dyn_cast<Constant>(Test.getOperand(1));
    return Compare && Compare->getPredicate() == CmpInst::ICMP_NE && Zero && Zero->isNullValue() &&
           (Start.getType()->isIntegerTy(8) || startsAs(0) || startsAs(1));
  }

  bool startsAs(uint64_t Flag) const {
    auto *Phi = dyn_cast<PHINode>(&Start);
    auto *Initial =
        Phi && Within->getLoopPreheader()
            ? dyn_cast<ConstantInt>(Phi->getIncomingValueForBlock(Within->getLoopPreheader()))
            : nullptr;
    return Initial && Initial->equalsInt(Flag);
  }

  bool addChoice(Instruction &Decision) {
    Choice Made = {};
    Instruction *Result = nullptr;
    if (auto *Select = dyn_cast<SelectInst>(&Decision)) {
      Made = {Select->getCondition(), Select->getTrueValue(), Select->getFalseValue()};
      Result = Select;
    } else if (auto *Branch = dyn_cast<BranchInst>(&Decision)) {
      Result = soleResultOf(*Branch, Made);
    }
    if (!Result || Result == &Start || (Within && !Within->contains(Result)))
      return false;
    Choices[Result] = Made;
    Steps.insert(Result);
    return true;
  }

  bool checkChoice(const Choice &Made) {
    if (contains(Made.Condition)) {
      auto IsFlag = [](Value *V, bool Set) {
        return V == ConstantInt::getBool(V->getContext(), Set);
      };
      return !contains(Made.IfTrue) && !contains(Made.IfFalse) &&
             applies(IsFlag(Made.IfFalse, false) ? MPROF_OPERATOR_LOGICAL_AND
                     : IsFlag(Made.IfTrue, true) ? MPROF_OPERATOR_LOGICAL_OR
                                                 : MPROF_OPERATOR_NONE);
    }
    bool TakesIfTrue = contains(Made.IfFalse);
    auto *Test = dyn_cast<CmpInst>(Made.Condition);
    return Test && TakesIfTrue != contains(Made.IfTrue) &&
           applies(extremeOf(*Test, TakesIfTrue ? Made.IfFalse : Made.IfTrue,
                             TakesIfTrue ? Made.IfTrue : Made.IfFalse, TakesIfTrue));
  }

  // Besides steps, a merge may bring the constant of `if (...) found = 1`.
  bool checkMerged(Value *V) {
    auto *Flag = dyn_cast<ConstantInt>(V);
    return contains(V) ||
           (Flag && Flag->isOne() && startsAs(0) && applies(MPROF_OPERATOR_LOGICAL_OR)) ||
           (Flag && Flag->isZero() && startsAs(1) && applies(MPROF_OPERATOR_LOGICAL_AND));
  }

  bool check(Instruction &Step) {
    auto IsStep = [&](Value *V) { return contains(V); };
    if (auto Known = Choices.find(&Step); Known != Choices.end()) {
      const Choice &Made = Known->second;
      // Other paths may join here too, bringing the value unchanged.
      size_t Strangers =
          count_if(drop_begin(Step.operands(), isa<SelectInst>(Step)), std::not_fn(IsStep));
      return checkChoice(Made) && Strangers == 2U - contains(Made.IfTrue) - contains(Made.IfFalse);
    }
    if (isa<PHINode>(Step) && Within && Step.getParent() == Within->getHeader())
      return false;
    if (isa<PHINode, SelectInst>(Step))
      return all_of(drop_begin(Step.operands(), isa<SelectInst>(Step)),
                    [&](Value *V) { return checkMerged(V); });
    if (count_if(Step.operands(), IsStep) != 1) {
      Copies = true;
      return applies(operatorAt(Step.getOperandUse(Step.getNumOperands() > 1))) &&
             applies(operatorAt(Step.getOperandUse(0)));
    }
    if (isa<SExtInst, ZExtInst, TruncInst, FPExtInst, FPTruncInst, FreezeInst, CmpInst>(Step)) {
      Narrows |= Step.getType()->getScalarSizeInBits() < Start.getType()->getScalarSizeInBits();
      return true;
    }
    if (isa<ExtractValueInst>(Step))
      return true;
    // How the vectoriser starts an inner loop from the value so far.
    if (isa<InsertElementInst>(Step))
      return contains(Step.getOperand(1)) && isa<Constant>(Step.getOperand(0));
    if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&Step))
      return Copies = Shuffle->isZeroEltSplat();
    mprof_operator Applied = operatorAt(*find_if(Step.operands(), IsStep));
    auto IsTooWide = [&](Value *V) { return !contains(V) && isWiderInteger(*V, Start); };
    return applies(Applied) &&
           !(Applied >= MPROF_OPERATOR_MIN && any_of(Step.operands(), IsTooWide));
  }

  Instruction &Start;
  const llvm::Loop *Within;
  SmallSetVector<Instruction *, 8> Steps;
  SmallDenseMap<Instruction *, Choice, 2> Choices;
  mprof_operator Operator = MPROF_OPERATOR_NONE;
  bool Copies = false;  // the value so far is counted more than once
  bool Narrows = false; // some of its bits are dropped
};

bool storesBack(const StoreInst &Store, const LoadInst &Load) {
  return Store.isSimple() && Store.getValueOperand()->getType() == Load.getType() &&
         isSameValue(Store.getPointerOperand(), Load.getPointerOperand());
}

bool isComputedFrom(const Value *V, const LoadInst &Load, unsigned Depth = 0) {
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || isa<LoadInst, PHINode>(I) || Depth == DeepestComparison)
    return isSameValue(V, &Load);
  return any_of(I->operand_values(),
                [&](const Value *Operand) { return isComputedFrom(Operand, Load, Depth + 1); });
}

// `if (x > *p) *p = x;`
mprof_operator conditionalExtremeOf(LoadInst &Load, SmallVectorImpl<Instruction *> &Others) {
  Instruction *Use = &Load;
  do
    Use = Use->hasOneUse() ? Use->user_back() : nullptr;
  while (Use && beforeWidening(Use) == &Load);
  auto *Test = dyn_cast_or_null<CmpInst>(Use);
  auto *Branch = Test && Test->hasOneUse() ? dyn_cast<BranchInst>(Test->user_back()) : nullptr;
  if (!Branch)
    return MPROF_OPERATOR_NONE;
  for (unsigned Side : {0, 1}) {
    BasicBlock *Arm = Branch->getSuccessor(Side), *Join = Branch->getSuccessor(!Side);
    auto First = find_if(*Arm, hasEffect);
    auto *Store = First == Arm->end() ? nullptr : dyn_cast<StoreInst>(&*First);
    if (!Store || !storesBack(*Store, Load) || endOfQuietArm(Arm, Store) != Join)
      continue;
    auto Differs = [&](PHINode &Phi) {
      return Phi.getIncomingValueForBlock(Arm) != Phi.getIncomingValueForBlock(Branch->getParent());
    };
    if (any_of(Join->phis(), Differs) || isComputedFrom(Store->getValueOperand(), Load))
      continue;
    Others.push_back(Store);
    return extremeOf(*Test, &Load, Store->getValueOperand(), Side == 0);
  }
  return MPROF_OPERATOR_NONE;
}

// The second load of `*p = x > *p ? x : *p`, or null.
LoadInst *reloadOf(LoadInst &Load) {
  for (BasicBlock *Arm : successors(Load.getParent()))
    for (Instruction &I : *Arm)
      if (isa<LoadInst>(I) && &I != &Load && isSameValue(&Load, &I) && I.hasOneUse() &&
          isa<PHINode>(I.user_back()))
        return cast<LoadInst>(&I);
  return nullptr;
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

mprof_operator reductionOf(PHINode &Phi, const llvm::Loop &L) {
  Chain Values(Phi, &L);
  mprof_operator Operator = Values.follow();
  for (BasicBlock *From : Phi.blocks())
    if (L.contains(From) && !Values.contains(Phi.getIncomingValueForBlock(From)))
      return MPROF_OPERATOR_NONE;
  return Operator;
}

static mprof_operator reductionOf(LoadInst &Load, SmallVectorImpl<Instruction *> &Others) {
  if (!Load.isSimple() || Load.getType()->isPtrOrPtrVectorTy())
    return MPROF_OPERATOR_NONE;
  Chain Values(Load, nullptr);
  LoadInst *Reload = reloadOf(Load);
  mprof_operator Operator = Values.follow(Reload);
  if (Operator == MPROF_OPERATOR_NONE || Values.Stores.empty())
    return conditionalExtremeOf(Load, Others);
  Others.append(Values.Stores.begin(), Values.Stores.end());
  if (Reload)
    Others.push_back(Reload);
  return all_of(Values.Stores, [&](StoreInst *Store) { return storesBack(*Store, Load); })
             ? Operator
             : MPROF_OPERATOR_NONE;
}

mprof_operator ReductionHalves::operatorOf(Instruction &I) {
  if (Searched.insert(I.getFunction()).second)
    for (Instruction &Each : instructions(*I.getFunction())) {
      auto *Load = dyn_cast<LoadInst>(&Each);
      SmallVector<Instruction *, 2> Halves = {Load};
      if (mprof_operator Operator = Load ? reductionOf(*Load, Halves) : MPROF_OPERATOR_NONE)
        for (Instruction *Half : Halves)
          Operators[Half] = Operator;
    }
  return Operators.lookup(&I);
}

} // namespace mprof
