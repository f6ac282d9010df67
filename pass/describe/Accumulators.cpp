#include "pass/describe/Accumulators.h"

#include "memprof/contract.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace mprof {
namespace {

enum class Update { Forbidden, Passes, Add, Multiply, And, Or, Xor, Min, Max };

Update updateOfSelect(SelectInst &Select) {
  Value *Left, *Right;
  switch (matchSelectPattern(&Select, Left, Right).Flavor) {
  case SPF_SMIN:
  case SPF_UMIN:
  case SPF_FMINNUM:
    return Update::Min;
  case SPF_SMAX:
  case SPF_UMAX:
  case SPF_FMAXNUM:
    return Update::Max;
  default:
    return Update::Forbidden;
  }
}

Update updateOfIntrinsic(const IntrinsicInst &Call, unsigned Operand) {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::fma:
  case Intrinsic::fmuladd:
    return Operand == 2 ? Update::Add : Update::Forbidden;
  case Intrinsic::smin:
  case Intrinsic::umin:
  case Intrinsic::minnum:
    return Update::Min;
  case Intrinsic::smax:
  case Intrinsic::umax:
  case Intrinsic::maxnum:
    return Update::Max;
  default:
    return Update::Forbidden;
  }
}

// What an instruction does to the accumulator, which is one of its operands.
Update updateOf(Instruction &I, unsigned Operand) {
  switch (I.getOpcode()) {
  case Instruction::PHI:
    return Update::Passes;
  case Instruction::Select:
    return Operand ? Update::Passes : updateOfSelect(cast<SelectInst>(I));
  case Instruction::ICmp:
  case Instruction::FCmp:
    return all_of(I.users(), [](User *By) { return isa<SelectInst>(By); }) ? Update::Passes
                                                                           : Update::Forbidden;
  case Instruction::Sub:
  case Instruction::FSub:
    return Operand ? Update::Forbidden : Update::Add;
  case Instruction::Add:
  case Instruction::FAdd:
    return Update::Add;
  case Instruction::Mul:
  case Instruction::FMul:
    return Update::Multiply;
  case Instruction::And:
    return Update::And;
  case Instruction::Or:
    return Update::Or;
  case Instruction::Xor:
    return Update::Xor;
  default:
    return isa<IntrinsicInst>(I) ? updateOfIntrinsic(cast<IntrinsicInst>(I), Operand)
                                 : Update::Forbidden;
  }
}

uint32_t cyclesOf(const Instruction &I, unsigned Operand) {
  enum : uint32_t { Simple = 4, Divide = 14 };
  const auto *Builtin = dyn_cast<IntrinsicInst>(&I);
  if (I.isIntDivRem() || I.getOpcode() == Instruction::FDiv ||
      (Builtin && Builtin->getIntrinsicID() == Intrinsic::sqrt))
    return Divide;
  if (!isa<FPMathOperator>(I) || I.hasAllowReassoc() || !(Builtin || isa<BinaryOperator>(I)))
    return 0;
  return Builtin && Builtin->getIntrinsicID() == Intrinsic::fmuladd && Operand < 2 ? 2 * Simple
                                                                                   : Simple;
}

} // namespace

uint32_t latencyFrom(const Instruction &Start, const Value *End, const llvm::Loop &L) {
  constexpr size_t LongestSearch = 128;
  SmallVector<std::pair<const Instruction *, uint32_t>> Reached = {{&Start, 0}};
  uint32_t Longest = 0;
  for (size_t Index = 0; Index < std::min(Reached.size(), LongestSearch); Index++) {
    auto [I, Cycles] = Reached[Index];
    if (End ? I == End : isa<StoreInst>(I))
      Longest = std::max(Longest, Cycles);
    for (const Use &Each : I->uses()) {
      const auto *By = cast<Instruction>(Each.getUser());
      if (L.contains(By) && !(isa<PHINode>(By) && By->getParent() == L.getHeader()))
        Reached.emplace_back(By, Cycles + cyclesOf(*By, Each.getOperandNo()));
    }
  }
  return Longest;
}

// Each version must come from exactly one other: `x += x` and `x = found ? i : x` do not.
static bool formChain(const SmallSetVector<Value *, 8> &Versions) {
  auto IsVersion = [&](Value *V) { return Versions.count(V); };
  return all_of(drop_begin(Versions), [&](Value *Version) {
    auto *I = cast<Instruction>(Version);
    bool Chooses = isa<PHINode>(I) || (isa<SelectInst>(I) && !IsVersion(I->getOperand(0)));
    return Chooses ? all_of(drop_begin(I->operand_values(), isa<SelectInst>(I)), IsVersion)
                   : isa<SelectInst>(I) || count_if(I->operand_values(), IsVersion) == 1;
  });
}

uint32_t accumulationOf(PHINode &Phi, const llvm::Loop &L) {
  SmallSetVector<Value *, 8> Versions;
  Versions.insert(&Phi);
  Update Kind = Update::Passes;
  for (size_t Index = 0; Index < Versions.size(); Index++)
    for (Use &Each : Versions[Index]->uses()) {
      auto *I = cast<Instruction>(Each.getUser());
      if (!L.contains(I))
        continue;
      Update Step = updateOf(*I, Each.getOperandNo());
      if (Step == Update::Forbidden ||
          (Step != Update::Passes && Kind != Update::Passes && Step != Kind))
        return 0;
      Kind = Step == Update::Passes ? Kind : Step;
      Versions.insert(I);
    }
  if (Kind == Update::Passes || !formChain(Versions) ||
      !Versions.count(Phi.getIncomingValueForBlock(L.getLoopLatch())))
    return 0;
  bool Rounds = Phi.getType()->isFPOrFPVectorTy() && Kind != Update::Min && Kind != Update::Max;
  return MPROF_PART_REDUCES | (Rounds ? MPROF_PART_ROUNDS : 0);
}

} // namespace mprof
