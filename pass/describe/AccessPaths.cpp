#include "pass/describe/AccessPaths.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace mprof {
namespace {

constexpr unsigned LongestPath = 24; // in instructions

uint64_t sizeOf(const DIType *Type) {
  Type = plainType(Type);
  return Type ? Type->getSizeInBits() / 8 : 0;
}

bool hasTag(const DIType *Type, dwarf::Tag Tag) {
  Type = plainType(Type);
  return Type && Type->getTag() == Tag;
}

bool isStruct(const DIType *Type) {
  return hasTag(Type, dwarf::DW_TAG_structure_type) || hasTag(Type, dwarf::DW_TAG_class_type);
}

// Moves to the element of an array, or of the array that any pointer may point into.
void enterElement(const DIType *&Type, int64_t &Offset) {
  Type = withoutArrays(Type);
  auto Size = static_cast<int64_t>(sizeOf(Type));
  SmallVector<Member, 8> Members = Offset >= Size ? membersOf(Type) : SmallVector<Member, 8>();
  bool EndsInFlexibleArray = !Members.empty() && !Members.back().Size;
  if (Size && !EndsInFlexibleArray)
    Offset = (Offset % Size + Size) % Size;
}

// The member that holds an offset, or that the padding there follows.
const Member *memberAt(ArrayRef<Member> Members, int64_t Offset) {
  const Member *Found = nullptr;
  for (const Member &M : Members)
    if (static_cast<int64_t>(M.Offset) <= Offset && (!Found || M.Offset > Found->Offset))
      Found = &M;
  return Found;
}

// The argument for `T` of a generic struct, or null.
const DIType *elementArgumentOf(const DIType *Type) {
  if (const auto *Struct = dyn_cast_or_null<DICompositeType>(plainType(Type)))
    for (const DITemplateParameter *Parameter : Struct->getTemplateParams())
      if (Parameter->getName() == "T")
        return Parameter->getType();
  return nullptr;
}

AccessPath innermostMember(AccessPath Path, const language &Rules) {
  for (;;) {
    enterElement(Path.Type, Path.Offset);
    SmallVector<Member, 8> Members = membersOf(Path.Type);
    const Member *Inner = memberAt(Members, Path.Offset);
    if (!Inner)
      return Path;
    Path.InLibrary |= isLibraryType(plainType(Path.Type));
    if (Rules.moves_owners && isStruct(Inner->Type) && isLibraryType(plainType(Path.Type)) &&
        isLibraryType(plainType(Inner->Type)) && !elementArgumentOf(Inner->Type))
      Path.Erased = elementArgumentOf(Path.Type);
    if (!Path.InLibrary && !isInternalName(Inner->Name)) {
      if (!Path.Name.empty())
        Path.Name += Path.ThroughPointer && !Rules.dereferences_itself ? "->" : ".";
      Path.Name += Inner->Name;
      Path.ThroughPointer = false;
    }
    Path.Type = Inner->Type;
    Path.Offset -= static_cast<int64_t>(Inner->Offset);
  }
}

// Follows the pointer that is stored at a path.
AccessPath dereference(AccessPath Path) {
  const DIType *Pointee = pointeeOf(Path.Type);
  bool IsErased = Path.Erased && isa_and_nonnull<DIBasicType>(Pointee);
  return {std::move(Path.Name), IsErased ? Path.Erased : Pointee, 0, true, Path.InLibrary};
}

AccessPath pathTo(const DIVariable &Variable, uint64_t Offset, const VariableNames &Names) {
  StringRef Name = Names.isInternal(Variable) ? "" : Variable.getName();
  return {Name.str(), Variable.getType(), static_cast<int64_t>(Offset)};
}

// Keeps the first name. Of two views of the data it keeps the larger struct, since the other is
// usually a base class or a member of that.
void improve(AccessPath &Path, AccessPath Other) {
  auto StructSize = [](const DIType *Type) {
    return isStruct(withoutArrays(Type)) ? sizeOf(withoutArrays(Type)) : 0;
  };
  if (!Path.Type || StructSize(Other.Type) > StructSize(Path.Type)) {
    Path.Type = Other.Type;
    Path.Offset = Other.Offset;
  }
  if (Path.Name.empty() && !Other.Name.empty())
    Path = {std::move(Other.Name), Path.Type, Path.Offset, Other.ThroughPointer, Other.InLibrary};
}

// Whether `Outer` is `Inner`, or begins with one as a base or a member.
bool beginsWith(const DIType *Outer, const DIType *Inner) {
  Outer = plainType(withoutArrays(Outer));
  const auto *Whole = dyn_cast_or_null<DICompositeType>(Outer);
  return Outer == plainType(withoutArrays(Inner)) ||
         (Whole && any_of(Whole->getElements(), [&](const DINode *Node) {
            const auto *Part = dyn_cast_or_null<DIDerivedType>(Node);
            return Part && !Part->getOffsetInBits() && !Part->isStaticMember() &&
                   beginsWith(Part->getBaseType(), Inner);
          }));
}

// Whether only a cast can give one address both types.
bool areUnrelatedStructs(const AccessPath &A, const AccessPath &B) {
  return isStruct(withoutArrays(A.Type)) && isStruct(withoutArrays(B.Type)) && !A.Offset &&
         !B.Offset && !beginsWith(A.Type, B.Type) && !beginsWith(B.Type, A.Type);
}

// Whether a variable is in scope at a position, or at a call that this was inlined at.
bool isInScopeAt(const Binding &B, const DILocation *At) {
  for (; At; At = At->getInlinedAt())
    if (At->getInlinedAt() == B.Location->getInlinedAt())
      for (const DIScope *Scope = At->getScope(); isa_and_nonnull<DILocalScope>(Scope);
           Scope = Scope->getScope())
        if (Scope == B.Variable->getScope())
          return true;
  return false;
}

// Where a pointer that only steps through one array starts, or null.
const Value *startOf(const PHINode &Phi) {
  const Value *Start = nullptr;
  for (const Value *Incoming : Phi.incoming_values()) {
    const Value *Base = getUnderlyingObject(Incoming);
    if (Base == &Phi)
      continue;
    if (Start && getUnderlyingObject(Start) != Base)
      return nullptr;
    Start = Incoming;
  }
  return Start;
}

} // namespace

const DIType *plainType(const DIType *Type) {
  constexpr dwarf::Tag Transparent[] = {dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                                        dwarf::DW_TAG_volatile_type, dwarf::DW_TAG_restrict_type,
                                        dwarf::DW_TAG_atomic_type};
  while (const auto *Derived = dyn_cast_or_null<DIDerivedType>(Type)) {
    if (!is_contained(Transparent, Derived->getTag()))
      break;
    Type = Derived->getBaseType();
  }
  return Type;
}

const DIType *withoutArrays(const DIType *Type) {
  while (hasTag(Type, dwarf::DW_TAG_array_type))
    Type = cast<DICompositeType>(plainType(Type))->getBaseType();
  return Type;
}

bool isPointerOrReference(const DIType *Type) {
  return hasTag(Type, dwarf::DW_TAG_pointer_type) || hasTag(Type, dwarf::DW_TAG_reference_type) ||
         hasTag(Type, dwarf::DW_TAG_rvalue_reference_type);
}

StringRef nameOfType(const DIType *Type) {
  while (Type->getName().empty() && isa<DIDerivedType>(Type))
    Type = cast<DIDerivedType>(Type)->getBaseType();
  return Type->getName();
}

const DIType *pointeeOf(const DIType *Type) {
  const auto *Pointer = dyn_cast_or_null<DIDerivedType>(plainType(Type));
  return Pointer && plainType(Pointer->getBaseType()) ? Pointer->getBaseType() : nullptr;
}

SmallVector<Member, 8> membersOf(const DIType *Type) {
  SmallVector<Member, 8> Members;
  if (!isStruct(Type))
    return Members;
  for (const DINode *Node : cast<DICompositeType>(plainType(Type))->getElements()) {
    const auto *Part = dyn_cast_or_null<DIDerivedType>(Node);
    if (!Part || Part->isStaticMember() || Part->isVirtual())
      continue;
    uint64_t Offset = Part->getOffsetInBits() / 8;
    if (Part->getTag() == dwarf::DW_TAG_inheritance) {
      for (const Member &M : membersOf(Part->getBaseType()))
        Members.push_back({M.Name, M.Type, Offset + M.Offset, M.Size, true});
    } else if (Part->getTag() == dwarf::DW_TAG_member) {
      uint64_t End = divideCeil(Part->getOffsetInBits() + Part->getSizeInBits(), 8);
      Members.push_back({Part->getName(), Part->getBaseType(), Offset, End - Offset, false});
    }
  }
  stable_sort(Members, [](const Member &A, const Member &B) { return A.Offset < B.Offset; });
  return Members;
}

Element elementAt(const AccessPath &Path) {
  Element Found;
  const DIType *Type = Path.Type;
  int64_t Offset = Path.Offset;
  for (;;) {
    bool IsElement = !Found.Type || hasTag(Type, dwarf::DW_TAG_array_type);
    enterElement(Type, Offset);
    SmallVector<Member, 8> Members = membersOf(Type);
    const Member *Inner = memberAt(Members, Offset);
    if (!Inner)
      return Found;
    // Containers such as std::array are looked through.
    bool IsContainer =
        isInternalName(plainType(Type)->getName().empty() ? "struct" : Inner->Name) ||
        (!isFromLibrary(plainType(Type)->getFile()) && isLibraryType(plainType(Type)));
    if (IsElement && !IsContainer)
      Found = {plainType(Type), nameOfType(Type), static_cast<size_t>(Inner - Members.begin())};
    Type = Inner->Type;
    Offset -= static_cast<int64_t>(Inner->Offset);
  }
}

void AccessPaths::standAt(const DILocation *NewPosition) {
  if (std::exchange(DependsOnPosition, false))
    Resolved.clear();
  Position = NewPosition;
}

AccessPath AccessPaths::fromBindings(const Value *Pointer) {
  ArrayRef<Binding> Bindings = Names.bindingsOf(Pointer);
  SmallVector<AccessPath, 4> Views;
  SmallDenseMap<const DIType *, size_t, 4> FirstOfType;
  for (const Binding &B : Bindings) {
    AccessPath Variable = pathTo(*B.Variable, B.Offset, Names);
    Views.push_back(B.IsAddress ? Variable : dereference(innermostMember(Variable, Names.Rules)));
    FirstOfType.try_emplace(Views.back().Type, Views.size() - 1);
  }
  AccessPath Path;
  for (size_t Index = 0; Index < Views.size(); ++Index) {
    bool IsDisputed = any_of(FirstOfType, [&](const auto &Other) {
      return areUnrelatedStructs(Views[Index], Views[Other.second]);
    });
    DependsOnPosition |= IsDisputed;
    if (!IsDisputed || isInScopeAt(Bindings[Index], Position))
      improve(Path, Views[Index]);
  }
  return Path;
}

AccessPath AccessPaths::fromOperands(const Value *Pointer, unsigned Depth) {
  if (isa<GlobalVariable>(Pointer) || isa<AllocaInst>(Pointer)) {
    const DIVariable *Variable = Names.variableOf(Pointer);
    return Variable ? pathTo(*Variable, 0, Names) : AccessPath();
  }
  if (const auto *Step = dyn_cast<GEPOperator>(Pointer)) {
    AccessPath Path = resolve(Step->getPointerOperand(), Depth);
    for (auto Index = gep_type_begin(Step); Index != gep_type_end(Step); ++Index) {
      const auto *Constant = dyn_cast<ConstantInt>(Index.getOperand());
      if (!Constant || Constant->getBitWidth() > 64)
        continue;
      StructType *Struct = Index.getStructTypeOrNull();
      Path.Offset += static_cast<int64_t>(
          Struct ? Layout.getStructLayout(Struct)->getElementOffset(Constant->getZExtValue())
                 : Constant->getSExtValue() *
                       Layout.getTypeAllocSize(Index.getIndexedType()).getKnownMinValue());
    }
    return Path;
  }
  if (const auto *Cast = dyn_cast<BitCastOperator>(Pointer))
    return resolve(Cast->getOperand(0), Depth);
  if (const auto *Phi = dyn_cast<PHINode>(Pointer))
    if (const Value *Start = startOf(*Phi))
      return resolve(Start, Depth);

  // Any other value is best known by a variable that holds it.
  AccessPath Path = fromBindings(Pointer);
  if (const auto *Load = dyn_cast<LoadInst>(Pointer))
    improve(Path, dereference(resolveMember(Load->getPointerOperand(), Depth)));
  else if (isa<PHINode>(Pointer) || isa<SelectInst>(Pointer))
    for (const Value *Choice : cast<Instruction>(Pointer)->operand_values())
      if (Choice->getType() == Pointer->getType())
        improve(Path, resolve(Choice, Depth));
  return Path;
}

AccessPath AccessPaths::resolve(const Value *Pointer, unsigned Depth) {
  // The empty entry ends any cycle of phis.
  if (Depth > LongestPath || !Resolved.try_emplace(Pointer).second)
    return Resolved.lookup(Pointer);
  AccessPath Path = fromOperands(Pointer, Depth + 1);
  improve(Path, fromBindings(Pointer));
  return Resolved[Pointer] = Path;
}

AccessPath AccessPaths::resolveMember(const Value *Pointer, unsigned Depth) {
  return innermostMember(resolve(Pointer, Depth), Names.Rules);
}

} // namespace mprof
