// A block passes through many variables on its way from the allocator. Those of wrappers (a
// `void *`, or anything in the C++ library) say nothing about it, so the name is that of the first
// other one, or of the container whose method allocated it.
#include "pass/describe/HeapBlockNames.h"

#include "memprof/contract.h"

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

// Whether the first argument is where the callee puts what it allocates.
bool fillsFirstArgument(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Call.arg_size() || !Call.getArgOperand(0)->getType()->isPointerTy())
    return false;
  if (Call.hasStructRetAttr() || (Callee && Callee->getName() == "posix_memalign"))
    return true;
  const DISubprogram *Definition = Callee ? Callee->getSubprogram() : nullptr;
  return Definition && isFromLibrary(Definition->getFile()) &&
         isa_and_nonnull<DICompositeType>(Definition->getScope());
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
enum Rank { Program, Library, Returned, Untyped, NoName };

Rank rankOf(const DILocalVariable &Variable) {
  if (!isFromLibrary(Variable.getFile()))
    return isUntyped(Variable.getType()) ? Untyped : Program;
  if (Variable.isParameter())
    return NoName;
  return isa_and_nonnull<DICompositeType>(plainType(Variable.getType())) ? Library : Untyped;
}

} // namespace

std::string HeapBlockNamer::variableHolding(const CallBase &Call) {
  std::tuple<Rank, unsigned, unsigned, std::string> Best{NoName, 0, 0, ""};
  for (auto [Alias, Merges] : aliasesOf(Call)) {
    auto Offer = [&, Merges = Merges](Rank Rank, const Instruction *At, StringRef Name) {
      if (Rank != NoName && !isInternalName(Name))
        Best = std::min(Best, {Rank, Merges, Order.lookup(At), Name.str()});
    };
    for (const Binding &B : Names.bindingsOf(Alias))
      Offer(rankOf(*B.Variable), B.At, B.Variable->getName());
    for (const User *U : Alias->users()) {
      if (const auto *Return = dyn_cast<ReturnInst>(U))
        Offer(Returned, Return, MPROF_RETURNED);
      const auto *Store = dyn_cast<StoreInst>(U);
      if (Store && Store->getValueOperand() == Alias)
        Offer(Program, Store, Paths.resolveMember(Store->getPointerOperand()).Name);
    }
  }
  return std::get<std::string>(Best);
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

std::string HeapBlockNamer::nameBlockOf(const CallBase &Call) {
  std::string Owner = containerOwning(Call);
  bool MayReturnBlock = Call.getType()->isPointerTy() || Call.getType()->isStructTy();
  return Owner.empty() && MayReturnBlock ? variableHolding(Call) : Owner;
}

} // namespace mprof
