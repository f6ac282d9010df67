#include "pass/describe/HeapBlockNames.h"

#include "pass/describe/BlockFlow.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace mprof {
namespace {

constexpr size_t MostAliases = 48;

// The values that stand for a call's result, each with the number of phis on the way there.
MapVector<const Value *, unsigned> aliasesOf(const CallBase &Call) {
  MapVector<const Value *, unsigned> Aliases;
  Aliases.insert({&Call, 0});
  for (unsigned Next = 0; Next < Aliases.size() && Next < MostAliases; ++Next) {
    auto [Alias, Merges] = Aliases.begin()[Next];
    for (const User *U : Alias->users()) {
      const auto *Step = dyn_cast<GetElementPtrInst>(U);
      // A header is skipped, or the address aligned, by a constant.
      if (isa<CastInst>(U) || isa<PHINode>(U) || isa<SelectInst>(U) || isa<InsertElementInst>(U) ||
          isa<ShuffleVectorInst>(U) || isa<InsertValueInst>(U) || isa<ExtractValueInst>(U) ||
          (Step && Step->hasAllConstantIndices()) ||
          (isa<BinaryOperator>(U) && isa<Constant>(U->getOperand(1))))
        Aliases.insert({U, Merges + isa<PHINode>(U)});
    }
  }
  return Aliases;
}

bool isUntyped(const DIType *Type) {
  return isa_and_nonnull<DIDerivedType>(plainType(Type)) && !pointeeOf(Type);
}

} // namespace

HeapBlockNamer::HeapBlockNamer(Function &F, const VariableNames &Names, AccessPaths &Paths)
    : Names(Names), Paths(Paths) {
  for (const Instruction &I : instructions(F))
    Order.try_emplace(&I, Order.size());
  for (const Binding &B : Names.all())
    if (B.Variable->isObjectPointer() && !B.IsAddress && isFromLibrary(B.Location->getFile()))
      InlinedObjects.try_emplace(B.Location->getInlinedAt(), B.Value);
}

namespace {

// How good a name is for a block, best first.
enum Rank { Program, Returned, Untyped, NoName };

Rank rankOf(const DILocalVariable &Variable) {
  if (isFromLibrary(Variable.getFile()))
    return NoName;
  return isUntyped(Variable.getType()) ? Untyped : Program;
}

bool isInlinedAt(const DILocation *Position, const DILocation *Call) {
  while (Position && Position->getInlinedAt() != Call)
    Position = Position->getInlinedAt();
  return Position && Call;
}

} // namespace

Receiver HeapBlockNamer::variableHolding(const CallBase &Call, const DILocation *At) {
  std::tuple<Rank, unsigned, unsigned, std::string> Best{NoName, 0, 0, ""};
  for (auto [Alias, Merges] : aliasesOf(Call)) {
    auto Offer = [&, Merges = Merges](Rank Rank, const Instruction *From, StringRef Name) {
      if (Rank == Returned || (Rank != NoName && !isInternalName(Name)))
        Best = std::min(Best, {Rank, Merges, Order.lookup(From), Name.str()});
    };
    for (const Binding &B : Names.bindingsOf(Alias))
      if (!isInlinedAt(B.Location, At))
        Offer(rankOf(*B.Variable), B.At, B.Variable->getName());
    for (const User *U : Alias->users()) {
      if (const auto *Return = dyn_cast<ReturnInst>(U))
        Offer(Returned, Return, "");
      const auto *Store = dyn_cast<StoreInst>(U);
      if (Store && Store->getValueOperand() == Alias)
        Offer(Program, Store, Paths.resolveMember(Store->getPointerOperand()).Name);
    }
  }
  return {std::get<Rank>(Best) == Returned ? MPROF_RECEIVER_HANDS_ON : MPROF_RECEIVER_KEEPS,
          std::get<std::string>(Best), MPROF_STORAGE_TYPED, At};
}

std::string HeapBlockNamer::containerOwning(const CallBase &Call) {
  std::string Name;
  auto Consider = [&](const Value *Object) {
    if (Name.empty() && Object)
      Name = Paths.resolveMember(Object).Name;
  };
  for (const DILocation *At = Call.getDebugLoc(); At && isFromLibrary(At->getFile());)
    if ((At = At->getInlinedAt()) && !isFromLibrary(At->getFile()))
      Consider(InlinedObjects.lookup(At));
  if (fillsFirstArgument(Call))
    Consider(Call.getArgOperand(0));
  return Name;
}

Receiver HeapBlockNamer::receiverOf(const CallBase &Call, const DILocation *At) {
  std::string Owner = containerOwning(Call);
  bool MayReturnBlock = Call.getType()->isPointerTy() || Call.getType()->isStructTy();
  if (Owner.empty() && MayReturnBlock)
    return variableHolding(Call, At);
  return {MPROF_RECEIVER_KEEPS, Owner, MPROF_STORAGE_TYPED, At};
}

} // namespace mprof
