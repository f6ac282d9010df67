#include "pass/describe/Storage.h"

#include "pass/describe/AccessPaths.h"

#include "llvm/BinaryFormat/Dwarf.h"

using namespace llvm;

namespace mprof {

bool isByteType(const DIType *Type) {
  Type = plainType(withoutArrays(Type));
  if (const auto *Basic = dyn_cast_or_null<DIBasicType>(Type))
    return Basic->getSizeInBits() == 8 && Basic->getEncoding() != dwarf::DW_ATE_boolean;
  return Type && Type->getTag() == dwarf::DW_TAG_enumeration_type && Type->getName() == "byte";
}

uint32_t storageOf(const DIType *Element) {
  constexpr uint64_t LongestText = 1024;
  if (isByteType(Element))
    return MPROF_STORAGE_BYTES;
  SmallVector<Member, 8> Members = membersOf(Element);
  if (Members.empty())
    return MPROF_STORAGE_TYPED;
  const Member &Last = Members.back();
  bool IsArray = withoutArrays(Last.Type) != Last.Type;
  bool IsRaw = IsArray && isByteType(Last.Type) && (Last.Size <= 1 || Last.Size > LongestText);
  return IsRaw ? MPROF_STORAGE_BYTES + Last.Offset : uint64_t{MPROF_STORAGE_TYPED};
}

uint32_t storageBehind(const DIType *Pointer) {
  if (!isPointerOrReference(Pointer))
    return MPROF_STORAGE_TYPED;
  return pointeeOf(Pointer) ? storageOf(pointeeOf(Pointer)) : uint32_t{MPROF_STORAGE_VOID};
}

} // namespace mprof
