#include "pass/x86/Intrinsics.h"

#include "pass/support/Compat.h"

using namespace llvm;

namespace mprof::x86 {
namespace {

// Gathers and scatters keep their indices and their scale in the same operands.
void setIndices(Site &Access, const IntrinsicInst &Call) {
  Access.Indices = Call.getArgOperand(2);
  Access.Scale = cast<ConstantInt>(Call.getArgOperand(4))->getZExtValue();
  Access.Lanes =
      std::min(Access.Lanes, cast<FixedVectorType>(Access.Indices->getType())->getNumElements());
}

// A narrowing store's name gives the size of what it writes, as the `b` in "pmov.qb.mem".
uint32_t narrowedSize(StringRef Name) {
  return 1U << StringRef("bwd").find(Name[Name.find(".mem.") - 1]);
}

} // namespace

bool isOwnIntrinsic(const IntrinsicInst &Call) {
  return hasPrefix(Call.getCalledFunction()->getName(), "llvm.x86.");
}

bool flushesLine(const IntrinsicInst &Call) {
  StringRef Name = Call.getCalledFunction()->getName();
  return Name == "llvm.x86.sse2.clflush" || Name == "llvm.x86.clflushopt";
}

bool findAccesses(IntrinsicInst &Call, SiteAppender &Add) {
  StringRef Name = Call.getCalledFunction()->getName();
  auto Operand = [&](unsigned Index) { return Call.getArgOperand(Index); };
  if (Name.contains(".maskload."))
    Add.lanes(MPROF_SITE_LOAD, Shape::Masked, Operand(0), Operand(1), Call.getType());
  else if (Name.contains(".maskstore."))
    Add.lanes(MPROF_SITE_STORE, Shape::Masked, Operand(0), Operand(1), Operand(2)->getType());
  else if (Name == "llvm.x86.sse2.maskmov.dqu")
    Add.lanes(MPROF_SITE_STORE, Shape::Masked, Operand(2), Operand(1), Operand(0)->getType());
  else if (Name.contains(".ldu.dq"))
    Add.plain(MPROF_SITE_LOAD, Operand(0), Call.getType());
  else if (Name.contains(".gather") && !Name.contains("pf."))
    setIndices(Add.lanes(MPROF_SITE_LOAD, Shape::Indexed, Operand(1), Operand(3), Call.getType()),
               Call);
  else if (Name.contains(".scatter") && !Name.contains("pf."))
    setIndices(
        Add.lanes(MPROF_SITE_STORE, Shape::Indexed, Operand(0), Operand(1), Operand(3)->getType()),
        Call);
  else if (Name.contains(".mask.pmov") && Name.contains(".mem."))
    Add.lanes(MPROF_SITE_STORE, Shape::Masked, Operand(0), Operand(2), Operand(1)->getType())
        .Row.size = narrowedSize(Name);
  else
    return flushesLine(Call) ||
           none_of(Call.args(), [](Value *Argument) { return Argument->getType()->isPointerTy(); });
  return true;
}

} // namespace mprof::x86
