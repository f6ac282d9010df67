#include "pass/describe/BlockFlow.h"

#include "pass/describe/Storage.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace mprof {
namespace {

constexpr size_t LongestJourney = 64; // in values

bool isConstructor(const Value *Callee) {
  std::string Symbol = Callee->stripPointerCasts()->getName().str();
  if (Symbol.find("C1") == std::string::npos && Symbol.find("C2") == std::string::npos)
    return false;
  ItaniumPartialDemangler Demangler;
  return !Demangler.partialDemangle(Symbol.c_str()) && Demangler.isCtorOrDtor();
}

bool isMethodOfLibrary(const Function *Callee) {
  const DISubprogram *Definition = Callee ? Callee->getSubprogram() : nullptr;
  return Definition && isFromLibrary(Definition->getFile()) &&
         isa_and_nonnull<DICompositeType>(Definition->getScope());
}

// What an address is a member or an element of.
const Value *wholeAround(const Value *Address) {
  while (isa<GEPOperator, BitCastOperator>(Address))
    Address = cast<User>(Address)->getOperand(0);
  return Address;
}

// Whether a user stands for the same block: it may skip a header, or align the address.
bool standsForOperand(const User &U, const Value *Operand) {
  if (const auto *Step = dyn_cast<GetElementPtrInst>(&U)) {
    Type *Reached = Step->getResultElementType();
    bool IsBytes = Reached->isArrayTy() ? Reached->getArrayElementType()->isIntegerTy(8)
                                        : Reached->isIntegerTy(8);
    return Step->getPointerOperand() == Operand &&
           (IsBytes || Step->hasAllZeroIndices() ||
            (Step->getNumIndices() == 1 && Step->hasAllConstantIndices()));
  }
  return isa<CastInst, PHINode, SelectInst>(U) ||
         (isa<BinaryOperator>(U) && U.getOperand(0) == Operand && isa<Constant>(U.getOperand(1)));
}

uint64_t sizeOfStructBehind(const DIType *Pointer) {
  const auto *Struct = dyn_cast_or_null<DICompositeType>(plainType(pointeeOf(Pointer)));
  return Struct ? Struct->getSizeInBits() / 8 : 0;
}

// The constant term of an argument that is a sum; 0 if there is none.
uint64_t headerSizeIn(const CallBase &Call) {
  for (const Value *Argument : Call.args()) {
    const Value *Term = Argument;
    while (const auto *Sum = dyn_cast<AddOperator>(Term)) {
      const auto *Left = dyn_cast<ConstantInt>(Sum->getOperand(0));
      const auto *Constant = Left ? Left : dyn_cast<ConstantInt>(Sum->getOperand(1));
      if (Constant && Constant->getBitWidth() == 64 && Constant->getSExtValue() > 1)
        return Constant->getZExtValue();
      Term = Sum->getOperand(0);
    }
  }
  return 0;
}

// Whether a call's sizes are those of one struct, perhaps with a tail, and not of an array.
bool allocatesOne(const CallBase &Call, uint64_t Size) {
  bool HasSize = false;
  for (const Value *Argument : Call.args()) {
    const auto *Constant = dyn_cast<ConstantInt>(Argument);
    if (!Argument->getType()->isIntegerTy(64))
      continue;
    if (!Constant)
      return Size && headerSizeIn(Call);
    HasSize |= Constant->equalsInt(Size);
    if (Constant->getZExtValue() > Size)
      return false;
  }
  return Size && HasSize;
}

} // namespace

bool fillsFirstArgument(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Call.arg_size() && Call.getArgOperand(0)->getType()->isPointerTy() &&
         (Call.hasStructRetAttr() || (Callee && Callee->getName() == "posix_memalign") ||
          isMethodOfLibrary(Callee) || isConstructor(Call.getCalledOperand()));
}

BlockFlow::BlockFlow(Function &F) : F(F), Names(F), Paths(F.getParent()->getDataLayout(), Names) {
  for (const Instruction &I : instructions(F))
    Order.try_emplace(&I, Order.size());
}

// Those that may read what was stored in a variable, short of following the branches.
SmallVector<const LoadInst *> BlockFlow::loadsAfter(const StoreInst &Store) const {
  const Value *Variable = Store.getPointerOperand()->stripPointerCasts();
  unsigned First = Order.lookup(&Store), Last = UINT_MAX;
  for (const User *U : Variable->users())
    if (const auto *Other = dyn_cast<StoreInst>(U))
      if (Other->getParent() == Store.getParent() && Order.lookup(Other) > First)
        Last = std::min(Last, Order.lookup(Other));
  SmallVector<const LoadInst *> Loads;
  for (const User *U : Variable->users())
    if (const auto *Load = dyn_cast<LoadInst>(U))
      if (Order.lookup(Load) > First && Order.lookup(Load) < Last)
        Loads.push_back(Load);
  return Loads;
}

BlockFlow::Home BlockFlow::homeAt(const Value *Address) {
  AccessPath Whole = Paths.resolve(Address);
  bool IsLocal = isa<AllocaInst>(Address->stripPointerCasts()) &&
                 (!Whole.Type || isa<DIDerivedType, DIBasicType>(plainType(Whole.Type)));
  return {Address, Paths.resolveMember(Address), IsLocal};
}

BlockFlow::Journey BlockFlow::follow(const Value *Pointer) {
  Journey Found;
  SmallVector<const StoreInst *> Stores;
  SmallSetVector<const Value *, 16> Aliases;
  SmallPtrSet<const Value *, 4> Inside;
  auto Add = [&](const Value *Derived, const Value *From) {
    const auto *Step = dyn_cast<GetElementPtrInst>(Derived);
    if (Aliases.insert(Derived) && (Inside.count(From) || (Step && !Step->hasAllZeroIndices())))
      Inside.insert(Derived);
  };
  Aliases.insert(Pointer);
  for (size_t Next = 0; Next < Aliases.size() && Next < LongestJourney; ++Next) {
    const Value *Alias = Aliases[Next];
    for (const User *U : Alias->users()) {
      Found.IsReturned |= isa<ReturnInst>(U);
      const auto *Store = dyn_cast<StoreInst>(U);
      if (standsForOperand(*U, Alias)) {
        Add(U, Alias);
      } else if (Store && Store->getValueOperand() == Alias) {
        Stores.push_back(Store);
        if (isa<AllocaInst>(Store->getPointerOperand()->stripPointerCasts()))
          for (const LoadInst *Load : loadsAfter(*Store))
            Add(Load, Alias);
      }
    }
  }
  sort(Stores, [&](auto *A, auto *B) { return Order.lookup(A) < Order.lookup(B); });
  for (const StoreInst *Store : Stores)
    Found.Homes.emplace_back(homeAt(Store->getPointerOperand())).IsInside =
        Inside.count(Store->getValueOperand());
  return Found;
}

// Whether a value is a parameter that the function never changes.
bool BlockFlow::isParameter(const Value *V) const {
  const auto *Load = dyn_cast<LoadInst>(V);
  if (!Load || !isa<AllocaInst>(Load->getPointerOperand()))
    return false;
  const auto *Variable =
      dyn_cast_or_null<DILocalVariable>(Names.variableOf(Load->getPointerOperand()));
  auto IsStore = [](const User *U) { return isa<StoreInst>(U); };
  return Variable && Variable->isParameter() &&
         count_if(Load->getPointerOperand()->users(), IsStore) == 1;
}

bool BlockFlow::isComputedFromParameter(const Value *V) const {
  if (!isa<CastInst, BinaryOperator>(V))
    return V->getType()->isIntegerTy() && isParameter(V);
  return any_of(cast<User>(V)->operand_values(),
                [&](const Value *Operand) { return isComputedFromParameter(Operand); });
}

// Whether a home is the caller's: `*out`, a reference to a pointer, or the result itself.
bool BlockFlow::isOutput(const Home &H) const {
  const Value *Address = H.Address;
  while (const auto *Cast = dyn_cast<BitCastOperator>(Address))
    Address = Cast->getOperand(0);
  if (const auto *Given = dyn_cast<Argument>(Address))
    return Given->hasStructRetAttr();
  if (!isParameter(Address))
    return false;
  const DIVariable *Parameter = Names.variableOf(cast<LoadInst>(Address)->getPointerOperand());
  return isPointerOrReference(pointeeOf(Parameter->getType())) ||
         (Parameter->getName() == "this" && isConstructor(&F) &&
          !isPointerOrReference(H.Path.Type));
}

// Whether a home is a member of what this function constructs or returns.
bool BlockFlow::isInResult(const Home &H) {
  const Value *Whole = wholeAround(H.Address);
  if (const auto *Given = dyn_cast<Argument>(Whole))
    return Given->hasStructRetAttr();
  const auto *Load = dyn_cast<LoadInst>(Whole);
  const Value *Variable = Load ? Load->getPointerOperand() : Whole;
  if (!isa<AllocaInst>(Variable) || H.IsLocal)
    return false;
  if (Load && isParameter(Load))
    return Names.nameOf(Variable) == "this" && isConstructor(&F);
  // A small struct is returned in registers, by a load of the whole.
  return any_of(Variable->users(), [&](const User *U) {
    const User *Read = isa<BitCastInst>(U) && U->hasOneUser() ? *U->user_begin() : U;
    return isa<LoadInst>(Read) && follow(Read).IsReturned;
  });
}

Receiver BlockFlow::keptAt(const Home &H) {
  Receiver Kept{MPROF_RECEIVER_KEEPS, H.Path.Name, storageBehind(H.Path.Type)};
  const auto *Load = dyn_cast<LoadInst>(wholeAround(H.Address));
  const DIVariable *Whole =
      Names.variableOf(Load ? Load->getPointerOperand() : wholeAround(H.Address));
  bool IsOwnMember = Whole && Whole->getName() == "this";
  if (isInResult(H)) {
    // The caller has the better name for the whole.
    size_t Separator = IsOwnMember ? std::string::npos : Kept.Name.find_first_of(".>");
    Kept.Name.erase(0, IsOwnMember                      ? 0
                       : Separator == std::string::npos ? Separator
                                                        : Separator + 1);
    Kept.Role = Kept.Name.empty() ? MPROF_RECEIVER_HANDS_ON : MPROF_RECEIVER_FILLS;
  } else if (IsOwnMember && Kept.Storage != MPROF_STORAGE_TYPED && !Kept.Name.empty()) {
    // An arena's cursor says little without its class.
    Kept.Name = (nameOfType(pointeeOf(Whole->getType())) + "::" + Kept.Name).str();
  }
  return Kept;
}

// The address of a pointer or an object, through which a callee may deliver a block; or null.
const Value *BlockFlow::filledArgument(const CallBase &Call) {
  if (fillsFirstArgument(Call) && !Call.hasStructRetAttr())
    return Call.getArgOperand(0);
  // A function that is given the address of a pointer mostly returns only a status.
  for (const Value *Given : drop_begin(Call.args(), Call.hasStructRetAttr())) {
    if (!Given->getType()->isPointerTy())
      continue;
    // The address of a struct is also that of its first member, which may be a pointer.
    const Value *Address = Given;
    while (const auto *Cast = dyn_cast<BitCastOperator>(Address))
      Address = Cast->getOperand(0);
    const auto *Step = dyn_cast<GEPOperator>(Address);
    bool IsMember = Step && Step->getResultElementType()->isPointerTy();
    if (isPointerOrReference((IsMember ? Paths.resolveMember(Given) : Paths.resolve(Given)).Type))
      return Given;
  }
  return Call.hasStructRetAttr() ? Call.getArgOperand(0) : nullptr;
}

Receiver BlockFlow::receiverOfResult(const CallBase &Call) {
  Journey Way = follow(&Call);
  bool IsHandedOn = Way.IsReturned || any_of(Way.Homes, [&](const Home &H) { return isOutput(H); });
  erase_if(Way.Homes, [&](const Home &H) { return H.Path.Name.empty() || isOutput(H); });

  // A type says more than raw bytes, and a larger struct more than the header that it begins with.
  // One struct is best known by its own variable, and an array by the place that lasts.
  // A local pointer into the block names only a part of it.
  const Home *Best = nullptr;
  auto Merit = [&](const Home &H) {
    uint64_t Size = sizeOfStructBehind(H.Path.Type);
    bool IsRaw = !Size && storageBehind(H.Path.Type) != MPROF_STORAGE_TYPED;
    bool IsOne = allocatesOne(Call, Size);
    bool IsPart = H.IsInside && H.IsLocal && !Size;
    return std::make_tuple(!IsRaw && !IsPart, storageBehind(H.Path.Type) != MPROF_STORAGE_VOID,
                           IsOne, Size, IsOne == H.IsLocal);
  };
  for (const Home &H : Way.Homes)
    if (!Best || Merit(H) > Merit(*Best))
      Best = &H;
  if (!Best)
    return {IsHandedOn ? MPROF_RECEIVER_HANDS_ON : MPROF_RECEIVER_KEEPS, ""};

  Receiver Kept = keptAt(*Best);
  uint64_t Size = sizeOfStructBehind(Best->Path.Type);
  if (Size && headerSizeIn(Call) == Size && Kept.Storage == MPROF_STORAGE_TYPED)
    Kept.Storage = MPROF_STORAGE_BYTES + Size;
  if (!IsHandedOn)
    return Kept;

  // A function that makes one struct is a constructor, whose callers all get the same kind of data.
  DITypeRefArray Signature = F.getSubprogram()->getType()->getTypeArray();
  if (Way.IsReturned && Signature.size() && sizeOfStructBehind(Signature[0]) &&
      allocatesOne(Call, Size))
    return {MPROF_RECEIVER_KEEPS, nameOfType(pointeeOf(Best->Path.Type)).str(), Kept.Storage};

  const auto *Lasting = find_if(Way.Homes, [](const Home &H) { return !H.IsLocal; });
  if (Lasting == Way.Homes.end())
    return {MPROF_RECEIVER_HANDS_ON, ""};
  // An arena hands on only the first piece of a block, whose size is not the caller's.
  Receiver Held = keptAt(*Lasting);
  Held.Storage = Kept.Storage;
  auto IsCallersSize = [&](const Value *Given) {
    return Given->getType()->isIntegerTy(64) && isComputedFromParameter(Given);
  };
  if (Held.Storage == MPROF_STORAGE_TYPED || any_of(Call.args(), IsCallersSize))
    Held.Role = MPROF_RECEIVER_HANDS_ON;
  return Held;
}

Receiver BlockFlow::receiverOf(const CallBase &Call) {
  if (Call.getType()->isPointerTy() && !fillsFirstArgument(Call))
    return receiverOfResult(Call);
  const Value *Filled = filledArgument(Call);
  if (!Filled)
    return {};
  // What `new` has just allocated, or an element that a container has just found.
  if (const auto *Earlier = dyn_cast<CallBase>(wholeAround(Filled)))
    return receiverOf(*Earlier);
  Home Given = homeAt(Filled);
  if (isOutput(Given))
    return {MPROF_RECEIVER_HANDS_ON, ""};
  if (Given.IsLocal)
    for (const User *U : Filled->stripPointerCasts()->users())
      if (isa<LoadInst>(U) && follow(U).IsReturned)
        return {MPROF_RECEIVER_HANDS_ON, ""};
  // An object goes by its own name, and not by that of its first member.
  if (!isa<GEPOperator>(Filled) && !Paths.resolve(Filled).Name.empty())
    Given.Path = Paths.resolve(Filled);
  Receiver Kept = keptAt(Given);
  if (fillsFirstArgument(Call) && !isPointerOrReference(Paths.resolve(Filled).Type))
    Kept.Storage = MPROF_STORAGE_TYPED;
  return Kept;
}

} // namespace mprof
