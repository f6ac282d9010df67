#include "pass/flang/DerivedTypes.h"

#include "pass/flang/Symbols.h"
#include "pass/support/Compat.h"

#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace mprof::flang {
namespace {

// Of `type component` in flang's module __fortran_type_info.
enum ComponentField { NameField = 0, OffsetField = 6, TypeField = 8 };

// The table of `_QMgridTcell` is `_QMgridE.c.cell`, in which flang 20 writes each dot as X.
const GlobalVariable *componentTable(const Module &M, StringRef Scope, StringRef Name) {
  for (StringRef Tag : {"E.c.", "EXcX"})
    if (const GlobalVariable *Table = M.getNamedGlobal((Scope + Tag + Name).str()))
      return Table->hasInitializer() ? Table : nullptr;
  return nullptr;
}

const Value *targetOf(const Constant *Row, ComponentField Field) {
  const Constant *Descriptor = Row->getAggregateElement(Field);
  return Descriptor && isDescriptor(Descriptor->getType()) ? Descriptor->getAggregateElement(0U)
                                                           : nullptr;
}

// An extended type begins with a component that has the name of its type, the parent.
void addNames(const Module &M, StringRef Scope, StringRef Type,
              std::map<uint64_t, StringRef> &Names, SmallVectorImpl<StringRef> &Parents) {
  const GlobalVariable *Table = componentTable(M, Scope, Type);
  for (unsigned Index = 0; Table && Index < Table->getInitializer()->getNumOperands(); ++Index) {
    const Constant *Row = Table->getInitializer()->getAggregateElement(Index);
    const auto *Offset = dyn_cast_or_null<ConstantInt>(Row->getAggregateElement(OffsetField));
    const Value *Text = targetOf(Row, NameField), *Own = targetOf(Row, TypeField);
    StringRef Name;
    if (!Offset || !Text || !getConstantStringInfo(Text, Name))
      continue;
    StringRef OwnSymbol = Own ? Own->getName() : "";
    if (Index == 0 && Name != Type && OwnSymbol.consume_back(Name) &&
        (OwnSymbol.consume_back("E.dt.") || OwnSymbol.consume_back("EXdtX"))) {
      Parents.push_back(Name);
      addNames(M, OwnSymbol, Name, Names, Parents);
    } else {
      Names[Offset->getZExtValue()] = Name;
    }
  }
}

} // namespace

const Component &DerivedType::componentAt(uint64_t Offset) const {
  return *std::prev(partition_point(drop_begin(Components),
                                    [&](const Component &Each) { return Each.Offset <= Offset; }));
}

const DerivedType *DerivedTypes::find(Type *Data) {
  while (isa_and_nonnull<ArrayType>(Data))
    Data = Data->getArrayElementType();
  auto *Struct = dyn_cast_or_null<StructType>(Data);
  if (!Struct || !Struct->hasName() || !Struct->isSized() || !hasPrefix(Struct->getName(), "_Q"))
    return nullptr;
  auto [Entry, IsNew] = Known.try_emplace(Struct);
  DerivedType &Found = Entry->second;
  if (IsNew) {
    const DataLayout &Layout = M.getDataLayout();
    StringRef Name = entityOf(Struct->getName());
    Found = {Name.str(), Layout.getTypeAllocSize(Struct), {}};
    std::map<uint64_t, StringRef> Names;
    SmallVector<StringRef> Parents;
    addNames(M, Struct->getName().drop_back(Name.size() + 1), Name, Names, Parents);
    for (unsigned Index = 0; Index < Struct->getNumElements(); ++Index) {
      Type *Part = Struct->getElementType(Index);
      uint64_t Offset = Layout.getStructLayout(Struct)->getElementOffset(Index);
      const DerivedType *Inner = Index == 0 && Part->isStructTy() ? find(Part) : nullptr;
      if (Inner && is_contained(Parents, Inner->Name))
        Found.Components = Inner->Components;
      else if (auto Named = Names.find(Offset); Named != Names.end())
        Found.Components.push_back(
            {Named->second.str(), Offset, Layout.getTypeAllocSize(Part), Part});
    }
  }
  return Found.Components.empty() || !Found.Size ? nullptr : &Found;
}

bool isDescriptor(const Type *Data) {
  constexpr unsigned HeaderFields = 7;
  const auto *Struct = dyn_cast_or_null<StructType>(Data);
  return Struct && Struct->isLiteral() && Struct->getNumElements() >= HeaderFields &&
         Struct->getElementType(0)->isPointerTy() && Struct->getElementType(1)->isIntegerTy(64) &&
         Struct->getElementType(HeaderFields - 1)->isIntegerTy(8);
}

} // namespace mprof::flang
