#include "pass/loops/Addresses.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace mprof {
namespace {

constexpr unsigned DeepestExpression = 24; // bounds our own recursion
constexpr unsigned NarrowestIndex = 32;    // in bits; anything narrower may well wrap round

// What a list of words that is given a number describes.
enum Described : uint64_t { AValue, AnOperation, ASum, AnAddress };

int64_t multiplyAdd(int64_t Sum, int64_t A, int64_t B) {
  return int64_t(uint64_t(Sum) + uint64_t(A) * uint64_t(B));
}

bool differByConstant(const Linear &A, const Linear &B) {
  return !A.Varies && !B.Varies && A.Step == B.Step && A.Terms == B.Terms;
}

// Whether some subscript gives each iteration a row of its own, as in `a[i][j]` and `a[i][k]` at
// the loop over i.
bool areInRowsOfTheirOwn(const Address &First, const Address &Second, uint64_t Size) {
  auto HaveOneSize = [](const auto &A, const auto &B) { return A.first == B.first; };
  return std::equal(First.Subscripts.begin(), First.Subscripts.end(), Second.Subscripts.begin(),
                    Second.Subscripts.end(), HaveOneSize) &&
         any_of(First.Subscripts, [&](const auto &Dimension) {
           const Linear &A = Dimension.second, &B = Second.Subscripts.at(Dimension.first);
           return uint64_t(Dimension.first) >= Size && A.Step && differByConstant(A, B) &&
                  A.Constant == B.Constant;
         });
}

} // namespace

void Linear::add(const Linear &Other, int64_t Factor) {
  Constant = multiplyAdd(Constant, Other.Constant, Factor);
  Step = multiplyAdd(Step, Other.Step, Factor);
  Varies |= Other.Varies;
  for (auto [Term, Times] : Other.Terms)
    if (!(Terms[Term] = multiplyAdd(Terms[Term], Times, Factor)))
      Terms.erase(Term);
}

Meeting meetingOf(const Address &First, uint64_t FirstSize, const Address &Second,
                  uint64_t SecondSize) {
  if (First.BaseVaries || !FirstSize || !SecondSize)
    return {Meeting::Unknown};
  if (!differByConstant(First.Offset, Second.Offset))
    return {areInRowsOfTheirOwn(First, Second, std::max(FirstSize, SecondSize))
                ? Meeting::NeverAcross
                : Meeting::Unknown};

  // In iteration n + d the second lies Gap + d * Step bytes after the first in iteration n.
  __int128 Gap = __int128(Second.Offset.Constant) - First.Offset.Constant, Step = First.Offset.Step;
  auto OverlapAt = [&](__int128 Distance) {
    __int128 After = Gap + Distance * Step;
    return After < __int128(FirstSize) && -After < __int128(SecondSize);
  };
  bool AreAlike = FirstSize == SecondSize;
  if (!Step)
    return {!OverlapAt(0)      ? Meeting::NeverAcross
            : AreAlike && !Gap ? Meeting::Always
                               : Meeting::Unknown};
  __int128 Nearest = -Gap / Step;
  unsigned Across = 0;
  for (__int128 Distance : {Nearest - 1, Nearest, Nearest + 1})
    Across += Distance && OverlapAt(Distance);
  if (!Across)
    return {Meeting::NeverAcross};
  if (Across == 1 && AreAlike && Gap % Step == 0)
    return {Meeting::AtDistance, int64_t(Nearest)};
  return {Meeting::Unknown};
}

AddressAnalysis::AddressAnalysis(const llvm::Loop &L, const LoopControl &Control,
                                 const LoopAccesses &Accesses)
    : L(L), Control(Control), Accesses(Accesses) {}

unsigned AddressAnalysis::numberOfWords(std::vector<uint64_t> Words) {
  return Numbers.try_emplace(std::move(Words), Numbers.size()).first->second;
}

unsigned AddressAnalysis::numberOf(const Linear &Of) {
  std::vector<uint64_t> Words = {ASum, uint64_t(Of.Constant), uint64_t(Of.Step)};
  for (auto [Term, Factor] : Of.Terms)
    Words.insert(Words.end(), {Term, uint64_t(Factor)});
  return numberOfWords(std::move(Words));
}

unsigned AddressAnalysis::numberOf(const Address &Of) {
  return numberOfWords({AnAddress, Of.Base, numberOf(Of.Offset)});
}

// The first value and the step of an induction of the loop.
std::optional<std::pair<PathValue, int64_t>> AddressAnalysis::asInduction(PathValue V) const {
  if (V.second || !L.getLoopPredecessor())
    return std::nullopt;
  for (PHINode &Phi : L.getHeader()->phis())
    if (std::optional<int64_t> Step = &Phi == V.first ? Control.stepOf(Phi) : std::nullopt)
      return {{{Phi.getIncomingValueForBlock(L.getLoopPredecessor()), nullptr}, *Step}};
  return std::nullopt;
}

// Like the optimiser, this takes a store of one type not to change data of another.
bool AddressAnalysis::mayChange(const LoadInst &Load, const CallPath *Path) const {
  const Value *Object = underlyingObject({Load.getPointerOperand(), Path}).first;
  return Accesses.HasUnknownWriter || any_of(Accesses.All, [&](const LoopAccess &Other) {
           if (!Other.IsStore || Other.Object.first == Object)
             return Other.IsStore;
           return !Other.IsFresh && mayOverlap(Object, Other.Object.first) &&
                  (!Other.Moved || Other.Moved == Load.getType());
         });
}

// A value's term, and whether that varies.
std::pair<unsigned, bool> AddressAnalysis::termOf(PathValue V, unsigned Depth) {
  const auto *I = dyn_cast<Instruction>(V.first);
  const CallPath *Path = isa<Constant>(V.first) ? nullptr : V.second;
  bool IsInside = Path || (I && L.contains(I));
  if (!IsInside || Depth > DeepestExpression ||
      !isa<LoadInst, ExtractValueInst, BinaryOperator, CastInst, SelectInst, CmpInst>(V.first))
    return {numberOfWords({AValue, uintptr_t(V.first), uintptr_t(Path)}), IsInside};

  const auto *Load = dyn_cast<LoadInst>(I);
  const auto *Test = dyn_cast<CmpInst>(I);
  bool Varies = Load && mayChange(*Load, Path);
  std::vector<uint64_t> Words = {AnOperation, I->getOpcode(), uintptr_t(I->getType()),
                                 Test ? uint64_t(Test->getPredicate()) : 0};
  if (const auto *Part = dyn_cast<ExtractValueInst>(I))
    append_range(Words, Part->indices());
  for (const Value *Operand : I->operand_values()) {
    if (Operand->getType()->isPointerTy()) {
      const Address &Part = addressOf({Operand, Path}, Depth + 1);
      Varies |= !Part.isFixed();
      Words.push_back(numberOf(Part));
    } else {
      const Linear &Part = valueOf({Operand, Path}, Depth + 1);
      Varies |= !Part.isFixed();
      Words.push_back(numberOf(Part));
    }
  }
  return {numberOfWords(std::move(Words)), Varies};
}

const Linear &AddressAnalysis::valueOf(PathValue Integer, unsigned Depth) {
  Integer = passedValue(Integer);
  if (auto Known = Values.find(Integer); Known != Values.end())
    return Known->second;
  return Values[Integer] = computeValue(Integer, Depth);
}

Linear AddressAnalysis::computeValue(PathValue Integer, unsigned Depth) {
  Linear Sum;
  const Value *V = Integer.first;
  if (const auto *Known = dyn_cast<ConstantInt>(V); Known && Known->getBitWidth() <= 64) {
    Sum.Constant = Known->getSExtValue();
    return Sum;
  }
  const auto *I = dyn_cast<Instruction>(V);
  auto Operand = [&](unsigned Index) -> const Linear & {
    return valueOf({I->getOperand(Index), Integer.second}, Depth + 1);
  };
  auto IsWide = [](const Value *Of) {
    return Of->getType()->isIntegerTy() && Of->getType()->getIntegerBitWidth() >= NarrowestIndex;
  };
  auto IsNumber = [](const Linear &Of) { return Of.Terms.empty() && !Of.Step; };
  unsigned Opcode = I && IsWide(I) && Depth <= DeepestExpression ? I->getOpcode() : 0;
  if (auto Induction = Opcode ? asInduction(Integer) : std::nullopt) {
    Sum = valueOf(Induction->first, Depth + 1);
    Sum.Step = Induction->second;
  } else if (Opcode && isa<SExtInst, ZExtInst, TruncInst>(I) && IsWide(I->getOperand(0))) {
    Sum = Operand(0);
  } else if (Opcode == Instruction::Add || Opcode == Instruction::Sub) {
    Sum = Operand(0);
    Sum.add(Operand(1), Opcode == Instruction::Add ? 1 : -1);
  } else if (Opcode == Instruction::Mul && (IsNumber(Operand(0)) || IsNumber(Operand(1)))) {
    unsigned Factor = IsNumber(Operand(1));
    Sum.add(Operand(!Factor), Operand(Factor).Constant);
  } else {
    auto [Term, Varies] = termOf(Integer, Depth);
    Sum.Terms[Term] = 1;
    Sum.Varies = Varies;
  }
  return Sum;
}

const Address &AddressAnalysis::addressOf(PathValue Pointer, unsigned Depth) {
  Pointer = passedValue(Pointer);
  if (auto Known = Addresses.find(Pointer); Known != Addresses.end())
    return Known->second;
  return Addresses[Pointer] = computeAddress(Pointer, Depth);
}

Address AddressAnalysis::computeAddress(PathValue Pointer, unsigned Depth) {
  auto [V, Path] = Pointer;
  bool MayDescend = Depth <= DeepestExpression;
  if (const auto *Cast = dyn_cast<BitCastOperator>(V); Cast && MayDescend)
    return addressOf({Cast->getOperand(0), Path}, Depth + 1);
  Address Found;
  if (auto Induction = MayDescend ? asInduction(Pointer) : std::nullopt) {
    Found = addressOf(Induction->first, Depth + 1);
    Found.Offset.Step = Induction->second;
    Found.Subscripts = {{1, Found.Offset}};
    return Found;
  }
  const auto *Element = dyn_cast<GEPOperator>(V);
  if (!Element || !MayDescend || V->getType()->isVectorTy()) {
    std::tie(Found.Base, Found.BaseVaries) = termOf(Pointer, Depth);
    return Found;
  }
  Found = addressOf({Element->getPointerOperand(), Path}, Depth + 1);
  const DataLayout &Layout = L.getHeader()->getModule()->getDataLayout();
  for (auto Index = gep_type_begin(Element); Index != gep_type_end(Element); ++Index) {
    const Linear &Subscript = valueOf({Index.getOperand(), Path}, Depth + 1);
    if (StructType *Struct = Index.getStructTypeOrNull()) {
      uint64_t Member = Layout.getStructLayout(Struct)->getElementOffset(Subscript.Constant);
      Found.Offset.Constant += int64_t(Member);
      continue;
    }
    auto Size = int64_t(Layout.getTypeAllocSize(Index.getIndexedType()).getKnownMinValue());
    Found.Offset.add(Subscript, Size);
    Found.Subscripts[Size].add(Subscript, 1);
  }
  return Found;
}

} // namespace mprof
