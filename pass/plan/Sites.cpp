#include "pass/plan/Sites.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace mprof {

Site makeSite(mprof_site_kind Kind, Shape How, Instruction *At, Value *Pointer) {
  mprof_site Row = {};
  Row.kind = Kind;
  Row.field = MPROF_NONE;
  return {Row, How, At, Pointer};
}

Site makeRange(mprof_site_kind Kind, Instruction *At, Value *Pointer, Value *Length) {
  Site Range = makeSite(Kind, Shape::Range, At, Pointer);
  Range.Length = Length;
  Range.Row.flags = MPROF_SITE_RANGE;
  auto *Known = dyn_cast<ConstantInt>(Length);
  if (Known && Known->getValue().isIntN(32))
    Range.Row.size = Known->getZExtValue();
  // A short copy usually lies in one line, so it is worth the inline test of a plain access.
  if (!Range.Row.size || Range.Row.size > MPROF_LARGEST_INLINE_ACCESS)
    Range.Row.flags |= MPROF_SITE_DYNAMIC;
  return Range;
}

bool hasInlineTest(const Site &Access) {
  return Access.Row.kind != MPROF_SITE_STACK_ALLOCATE &&
         Access.Row.size <= MPROF_LARGEST_INLINE_ACCESS &&
         !(Access.Row.flags & (MPROF_SITE_DYNAMIC | MPROF_SITE_FS | MPROF_SITE_GS));
}

void SiteAppender::plain(mprof_site_kind Kind, Value *Pointer, Type *Data) {
  if (uint64_t Size = sizeOf(Data))
    Sites.emplace_back(makeSite(Kind, Shape::Plain, &At, Pointer)).Row.size = Size;
}

void SiteAppender::range(mprof_site_kind Kind, Value *Pointer, Value *Length) {
  Sites.push_back(makeRange(Kind, &At, Pointer, Length));
}

Site &SiteAppender::lanes(mprof_site_kind Kind, Shape How, Value *Pointer, Value *Mask,
                          Type *Data) {
  Site &Added = Sites.emplace_back(makeSite(Kind, How, &At, Pointer));
  Added.Row.flags |= MPROF_SITE_LANES | MPROF_SITE_DYNAMIC;
  Added.Row.size = sizeOf(Data->getScalarType());
  Added.Mask = Mask;
  Added.Lanes = cast<FixedVectorType>(Data)->getNumElements();
  return Added;
}

uint64_t SiteAppender::sizeOf(Type *Data) const {
  return At.getModule()->getDataLayout().getTypeStoreSize(Data);
}

} // namespace mprof
