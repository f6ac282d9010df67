#include "pass/loops/Clauses.h"

#include "pass/describe/AccessPaths.h"

#include "llvm/BinaryFormat/Dwarf.h"

using namespace llvm;

namespace mprof {
namespace {

bool isPointerType(const DIType *Type) {
  return Type && Type->getTag() == dwarf::DW_TAG_pointer_type;
}

bool isArrayType(const DIType *Type) {
  return Type && Type->getTag() == dwarf::DW_TAG_array_type && !Type->isVector();
}

const DIType *elementType(const DIType *Type) {
  for (Type = plainType(Type); isArrayType(Type);)
    Type = plainType(cast<DICompositeType>(Type)->getBaseType());
  return Type;
}

unsigned encodingOf(const DIType *Type) {
  const auto *Number = dyn_cast_or_null<DIBasicType>(Type);
  return Number ? Number->getEncoding() : 0;
}

bool isUnsignedType(const DIType *Type) {
  unsigned Encoding = encodingOf(Type);
  return Encoding == dwarf::DW_ATE_unsigned || Encoding == dwarf::DW_ATE_unsigned_char ||
         Encoding == dwarf::DW_ATE_boolean || Encoding == dwarf::DW_ATE_UTF;
}

bool isIntegerType(const DIType *Type) {
  unsigned Encoding = encodingOf(Type);
  return Encoding == dwarf::DW_ATE_signed || Encoding == dwarf::DW_ATE_signed_char ||
         (isUnsignedType(Type) && Encoding != dwarf::DW_ATE_boolean);
}

} // namespace

std::string nameWithScopes(const DIGlobalVariable &Variable, const DILocation &Keyword) {
  std::string Name = Variable.getName().str();
  // OpenMP keeps a class's static members shared.
  if (Variable.getStaticDataMemberDeclaration())
    return "";
  const DIScope *Scope = Variable.getScope();
  if (const auto *Local = dyn_cast_or_null<DILocalScope>(Scope)) {
    bool IsInScope = Local->getSubprogram() == Keyword.getScope()->getSubprogram() &&
                     Variable.getLine() < Keyword.getLine();
    return IsInScope ? Name : "";
  }
  for (; isa_and_nonnull<DINamespace>(Scope); Scope = Scope->getScope())
    if (!Scope->getName().empty())
      Name.insert(0, Scope->getName().str() + "::");
  return Name;
}

bool canBeCopied(const DIType *Type) {
  Type = elementType(Type);
  if (isa_and_nonnull<DICompositeType>(Type))
    return !(Type->getFlags() & (DINode::FlagNonTrivial | DINode::FlagFwdDecl));
  return isa_and_nonnull<DIBasicType>(Type) || isPointerType(Type);
}

uint32_t typeFlags(const DIType *Type) {
  Type = plainType(Type);
  bool IsPointer = isPointerType(Type);
  const DIType *Element = elementType(IsPointer ? pointeeOf(Type) : Type);
  bool IsAggregate =
      isa_and_nonnull<DICompositeType>(Type) && Type->getTag() != dwarf::DW_TAG_enumeration_type;
  return (IsPointer ? MPROF_SCALAR_POINTER : 0) | (IsAggregate ? MPROF_SCALAR_AGGREGATE : 0) |
         (encodingOf(Element) ? MPROF_SCALAR_NUMBERS : 0) |
         (isUnsignedType(Element) ? MPROF_SCALAR_UNSIGNED : 0);
}

uint32_t copySize(const DIType *Type) {
  Type = plainType(Type);
  uint64_t Size = Type ? Type->getSizeInBits() / 8 : 0;
  return Size && Size < UINT32_MAX ? Size : UINT32_MAX;
}

// Any other class may lack the operators of a random-access iterator.
bool canCount(const DIType *Type) {
  constexpr StringLiteral Iterators[] = {"__normal_iterator", "__wrap_iter", "reverse_iterator"};
  Type = plainType(Type);
  return isIntegerType(Type) || isPointerType(Type) ||
         (Type && is_contained(Iterators, Type->getName().split('<').first));
}

int64_t linearUnit(const DIType *Type) {
  Type = plainType(Type);
  if (!isPointerType(Type))
    return isIntegerType(Type);
  const DIType *Element = plainType(pointeeOf(Type));
  return Element ? int64_t(Element->getSizeInBits() / 8) : 0;
}

} // namespace mprof
