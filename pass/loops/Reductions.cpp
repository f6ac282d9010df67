// The chain of a value is everything computed from it. It is a reduction if each step applies one
// and the same associative operator, or merges other steps, and nothing else looks at any step.
// The only test allowed is the one that makes a minimum, a maximum or a short circuit.
#include "pass/loops/Reductions.h"

#include "pass/loops/Operators.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace mprof {
namespace {

constexpr unsigned LongestChain = 256; // bounds the time that we take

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

  // `Reload`, if there is one, has the same value as the start.
  mprof_operator follow(Instruction *Reload = nullptr) {
    Steps.insert(&Start);
    if (Reload)
      Steps.insert(Reload);
    for (size_t Next = 0; Next < Steps.size(); ++Next)
      for (Use &Operand : Steps[Next]->uses())
        if (Next == LongestChain || !addUser(*cast<Instruction>(Operand.getUser()), Operand))
          return MPROF_OPERATOR_NONE;
    bool IsSound =
        all_of(drop_begin(Steps, Reload ? 2 : 1), [&](Instruction *Step) { return check(*Step); });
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
