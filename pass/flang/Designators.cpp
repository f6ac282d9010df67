#include "pass/flang/Designators.h"

#include "pass/flang/Symbols.h"
#include "pass/support/Compat.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace mprof::flang {
namespace {

constexpr unsigned LongestWay = 48, CostOfChoice = 12; // in instructions

const Function *functionOf(const Value *V) {
  if (const auto *Parameter = dyn_cast<Argument>(V))
    return Parameter->getParent();
  return isa<Instruction>(V) ? cast<Instruction>(V)->getFunction() : nullptr;
}

const DISubprogram *procedureOf(const DIScope *Scope) {
  while (Scope && !isa<DISubprogram>(Scope))
    Scope = Scope->getScope();
  return cast_or_null<DISubprogram>(Scope);
}

// Visits each component that an offset into some data lies in, from the outermost, with the type of
// what holds it. Returns the innermost's type, or else the data's own.
template <typename Visitor>
Type *forEachComponent(DerivedTypes &Types, Type *Data, int64_t Offset, Visitor Visit) {
  while (const DerivedType *Element = Types.find(Data)) {
    auto Size = static_cast<int64_t>(Element->Size);
    Offset = (Offset % Size + Size) % Size;
    const Component &Part = Element->componentAt(Offset);
    Visit(*Element, Part, *Data);
    Data = Part.Type;
    Offset -= int64_t(Part.Offset);
  }
  return Data;
}

// An OpenMP region finds the addresses of shared variables in a struct that its procedure fills.
const Value *sharedVariable(const LoadInst &Load) {
  const DataLayout &Layout = Load.getModule()->getDataLayout();
  int64_t Wanted = 0, Offset = 0;
  const auto *Shared = dyn_cast<Argument>(
      GetPointerBaseWithConstantOffset(Load.getPointerOperand(), Wanted, Layout));
  const Function *Region = Load.getFunction();
  if (!Shared || !Region->hasOneUser() || Shared->getArgNo() + 1 != Region->arg_size())
    return nullptr;
  const auto *Fork = dyn_cast<CallBase>(Region->user_back());
  if (!Fork || !hasPrefix(Fork->getCalledOperand()->getName(), "__kmpc_fork"))
    return nullptr;
  for (const Instruction &I : *Fork->getParent())
    if (const auto *Store = dyn_cast<StoreInst>(&I))
      if (GetPointerBaseWithConstantOffset(Store->getPointerOperand(), Offset, Layout) ==
              Fork->getArgOperand(Fork->arg_size() - 1) &&
          Offset == Wanted)
        return Store->getValueOperand();
  return nullptr;
}

} // namespace

bool isOwnVariable(const Designator &Data) {
  if (!Data.Variable || Data.IsComponent ||
      !(isa<Argument, AllocaInst, GlobalVariable>(Data.Root) || isHostAssociated(Data)))
    return false;
  const auto *Array = dyn_cast_or_null<DICompositeType>(Data.Variable->getType());
  return Array ? !Array->getRawAssociated()
               : !isa_and_nonnull<DIDerivedType>(Data.Variable->getType());
}

bool isHostAssociated(const Designator &Data) {
  const auto *Load = dyn_cast_or_null<LoadInst>(Data.Root);
  const auto *Host =
      Load ? dyn_cast<Argument>(getUnderlyingObject(Load->getPointerOperand())) : nullptr;
  return Host && Host->hasNestAttr();
}

uint64_t offsetInBlock(const DIGlobalVariableExpression &Variable) {
  int64_t Offset = 0;
  return Variable.getExpression()->extractIfOffset(Offset) ? Offset : 0;
}

Designator Designators::global(const GlobalVariable &Global, int64_t Offset) const {
  SmallVector<DIGlobalVariableExpression *> Variables;
  Global.getDebugInfo(Variables);
  auto Fit = [&](const DIGlobalVariableExpression *Each) {
    return std::make_tuple(int64_t(offsetInBlock(*Each)) <= Offset,
                           procedureOf(Each->getVariable()->getScope()) == Scope->getSubprogram(),
                           offsetInBlock(*Each));
  };
  auto *Best = std::max_element(Variables.begin(), Variables.end(),
                                [&](auto *A, auto *B) { return Fit(A) < Fit(B); });
  Designator Found = {"", &Global, nullptr, Global.getValueType(), Offset};
  if (hasPrefix(Global.getName(), "_QQ")) // a constant of flang's own
    return Found;
  Found.Variable = Variables.empty() ? nullptr : (*Best)->getVariable();
  Found.Name = Found.Variable ? Found.Variable->getName() : entityOf(Global.getName());
  return Found;
}

Designator Designators::variableAt(const Value *Address) {
  const Function *F = functionOf(Address);
  if (!F)
    return {};
  const VariableNames &Known = Names.try_emplace(F, const_cast<Function &>(*F)).first->second;
  for (const Binding &B : Known.bindingsOf(Address)) {
    // A value is the first word of a descriptor that has been promoted.
    if (B.Offset || B.Variable->isArtificial() || B.Variable->getName().empty())
      continue;
    Designator Found = {B.Variable->getName().str(), Address, B.Variable};
    Found.IsIndirect = !B.IsAddress;
    if (const auto *Local = dyn_cast<AllocaInst>(Address); Local && B.IsAddress)
      Found.Type = Local->getAllocatedType();
    return Found;
  }
  return {};
}

Designator Designators::step(const GEPOperator &Step, unsigned Depth) {
  const DataLayout &Layout = Scope->getParent()->getDataLayout();
  Designator Place = walk(Step.getPointerOperand(), Depth);
  Type *Source = Step.getSourceElementType();
  if (Place.IsWrapped || flang::isDescriptor(Source))
    return Place;
  if (!Types.find(Place.Type) && Types.find(Source)) {
    Place.Type = Source;
    Place.Offset = 0;
  }
  for (auto Index = gep_type_begin(Step); Index != gep_type_end(Step); ++Index) {
    const auto *Known = dyn_cast<ConstantInt>(Index.getOperand());
    if (StructType *Struct = Index.getStructTypeOrNull(); Known && Struct)
      Place.Offset +=
          int64_t(Layout.getStructLayout(Struct)->getElementOffset(Known->getZExtValue()));
    else if (Known)
      Place.Offset +=
          Known->getSExtValue() * int64_t(Layout.getTypeAllocSize(Index.getIndexedType()));
  }
  return Place;
}

// Flang copies a descriptor before it reads one, and makes a new one for each section.
Designator Designators::temporary(const Value &Slot, unsigned Depth) {
  if (flang::isDescriptor(cast<AllocaInst>(Slot).getAllocatedType()))
    for (const User *By : Slot.users()) {
      if (const auto *Copy = dyn_cast<MemTransferInst>(By); Copy && Copy->getRawDest() == &Slot)
        return walk(Copy->getRawSource(), Depth);
      const auto *Store = dyn_cast<StoreInst>(By);
      if (!Store || Store->getPointerOperand() != &Slot)
        continue;
      auto *Data = const_cast<Value *>(Store->getValueOperand());
      if (const auto *Whole = dyn_cast<LoadInst>(Data); Whole && Data->getType()->isStructTy())
        return walk(Whole->getPointerOperand(), Depth);
      Data = Data->getType()->isStructTy() ? FindInsertedValue(Data, 0) : Data;
      if (!Data || isa<ConstantData>(Data))
        continue;
      Designator Described = walk(Data, Depth);
      Described.IsWrapped = true;
      return Described;
    }
  return {"", &Slot};
}

Designator Designators::dereference(Designator Descriptor) {
  if (std::exchange(Descriptor.IsWrapped, false))
    return Descriptor;
  forEachComponent(Types, Descriptor.Type, Descriptor.Offset,
                   [&](const DerivedType &, const Component &Part, const Type &) {
                     Descriptor.Name += Descriptor.Name.empty() ? Part.Name : "%" + Part.Name;
                     Descriptor.IsComponent = true;
                   });
  Descriptor.IsComponent |= std::exchange(Descriptor.IsIndirect, true);
  Descriptor.Type = nullptr;
  Descriptor.Offset = 0;
  return Descriptor;
}

Designator Designators::walk(const Value *Address, unsigned Depth) {
  if (++Depth > LongestWay)
    return {};
  if (Designator Named = variableAt(Address); Named.Root)
    return Named;
  if (isa<Constant>(Address)) {
    int64_t Offset = 0;
    const auto *Global = dyn_cast<GlobalVariable>(
        GetPointerBaseWithConstantOffset(Address, Offset, Scope->getParent()->getDataLayout()));
    return Global ? global(*Global, Offset) : Designator();
  }
  if (const auto *Step = dyn_cast<GEPOperator>(Address))
    return step(*Step, Depth);
  if (isa<AllocaInst>(Address))
    return temporary(*Address, Depth);
  if (const auto *Load = dyn_cast<LoadInst>(Address)) {
    const Value *Shared = sharedVariable(*Load);
    return Shared ? walk(Shared, Depth) : dereference(walk(Load->getPointerOperand(), Depth));
  }
  if (const auto *Part = dyn_cast<ExtractValueInst>(Address))
    if (const auto *Whole = dyn_cast<LoadInst>(Part->getAggregateOperand()))
      return dereference(walk(Whole->getPointerOperand(), Depth));
  if (isa<PHINode, SelectInst>(Address))
    for (const Value *Choice : cast<User>(Address)->operand_values())
      if (Choice->getType()->isPointerTy())
        if (Designator Chosen = walk(Choice, Depth + CostOfChoice); !Chosen.Name.empty())
          return Chosen;
  return {"", Address};
}

Designator Designators::of(const Value *Address, const Function &Within) {
  Scope = &Within;
  Designator Place = Address->getType()->isPointerTy() || isa<GEPOperator>(Address)
                         ? walk(Address, 0)
                         : Designator();
  return Place.IsWrapped ? Designator{"", getUnderlyingObject(Address)} : Place;
}

Designator Designators::describedBy(const Value *Descriptor, const Function &Within) {
  Scope = &Within;
  return dereference(walk(Descriptor, 0));
}

Designator Designators::passedAs(const Value *Argument, const Function &Within) {
  Scope = &Within;
  Designator Place = walk(Argument, 0);
  return Place.IsWrapped || isDescriptor(Place) ? dereference(Place) : Place;
}

bool Designators::isDescriptor(const Designator &Place) {
  Type *Data = forEachComponent(Types, Place.Type, Place.Offset, [](auto &...) {});
  if (Data || Place.IsIndirect || !Place.Variable)
    return flang::isDescriptor(Data);
  const auto *Array = dyn_cast_or_null<DICompositeType>(Place.Variable->getType());
  return Array ? Array->getRawDataLocation() != nullptr
               : isa_and_nonnull<DIDerivedType>(Place.Variable->getType());
}

Selection Designators::selectionAt(const Designator &Place) {
  Selection Found;
  forEachComponent(Types, Place.Type, Place.Offset,
                   [&](const DerivedType &Element, const Component &Part, const Type &Holder) {
                     if (!Found.Element || Holder.isArrayTy())
                       Found = {&Element, &Part};
                   });
  return Found;
}

} // namespace mprof::flang
