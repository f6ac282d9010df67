#include "Accesses.h"

#include "Compat.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace mprof {
namespace {

constexpr unsigned GsAddressSpace = 256, FsAddressSpace = 257;
constexpr unsigned VaListSize = 24;

class AccessFinder {
public:
  AccessFinder(Instruction &I, std::vector<Site> &Sites)
      : I(I), Layout(I.getModule()->getDataLayout()), Sites(Sites) {}

  bool find() {
    if (auto *Load = dyn_cast<LoadInst>(&I)) {
      if (!loadsApi(Load))
        plain(MPROF_SITE_LOAD, Load->getPointerOperand(), Load->getType());
    } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
      plain(MPROF_SITE_STORE, Store->getPointerOperand(), Store->getValueOperand()->getType());
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I)) {
      plain(MPROF_SITE_LOAD, operand(0), operand(1)->getType());
      plain(MPROF_SITE_STORE, operand(0), operand(1)->getType());
    } else if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&I)) {
      return findInIntrinsic(*Intrinsic);
    } else if (auto *Call = dyn_cast<CallBase>(&I)) {
      for (unsigned Index = 0; Index < Call->arg_size(); Index++)
        if (Call->isByValArgument(Index))
          range(MPROF_SITE_LOAD, operand(Index), bytes(sizeOf(Call->getParamByValType(Index))));
      return false;
    }
    return true;
  }

private:
  bool findInIntrinsic(IntrinsicInst &Call) {
    if (auto *Memory = dyn_cast<AnyMemIntrinsic>(&Call)) {
      if (auto *Transfer = dyn_cast<AnyMemTransferInst>(Memory))
        range(MPROF_SITE_LOAD, Transfer->getRawSource(), Memory->getLength());
      range(MPROF_SITE_STORE, Memory->getRawDest(), Memory->getLength());
      return true;
    }
    switch (Call.getIntrinsicID()) {
    case Intrinsic::vacopy:
      range(MPROF_SITE_LOAD, operand(1), bytes(VaListSize));
      [[fallthrough]];
    case Intrinsic::vastart:
      range(MPROF_SITE_STORE, operand(0), bytes(VaListSize));
      return true;
    case Intrinsic::masked_load:
      return maskedLoad(Call, Shape::Masked);
    case Intrinsic::masked_gather:
      return maskedLoad(Call, Shape::Gathered);
    case Intrinsic::masked_expandload:
      return maskedLoad(Call, Shape::Compressed);
    case Intrinsic::masked_store:
      return maskedStore(Call, Shape::Masked);
    case Intrinsic::masked_scatter:
      return maskedStore(Call, Shape::Gathered);
    case Intrinsic::masked_compressstore:
      return maskedStore(Call, Shape::Compressed);
    case Intrinsic::eh_sjlj_setjmp:
    case Intrinsic::eh_sjlj_longjmp:
      return false;
    default:
      StringRef Name = Call.getCalledFunction()->getName();
      return !Name.consume_front("llvm.x86.") || findInX86Intrinsic(Call, Name);
    }
  }

  // Counted from the end, because only some versions of LLVM have an alignment before the mask.
  bool maskedLoad(CallBase &Call, Shape How) {
    lanes(MPROF_SITE_LOAD, How, operand(0), operand(Call.arg_size() - 2), Call.getType());
    return true;
  }

  bool maskedStore(CallBase &Call, Shape How) {
    lanes(MPROF_SITE_STORE, How, operand(1), operand(Call.arg_size() - 1), operand(0)->getType());
    return true;
  }

  bool findInX86Intrinsic(CallBase &Call, StringRef Name) {
    if (Name.contains(".maskload."))
      lanes(MPROF_SITE_LOAD, Shape::Masked, operand(0), operand(1), Call.getType());
    else if (Name.contains(".maskstore."))
      lanes(MPROF_SITE_STORE, Shape::Masked, operand(0), operand(1), operand(2)->getType());
    else if (Name == "sse2.maskmov.dqu")
      lanes(MPROF_SITE_STORE, Shape::Masked, operand(2), operand(1), operand(0)->getType());
    else if (Name.contains(".ldu.dq"))
      plain(MPROF_SITE_LOAD, operand(0), Call.getType());
    else if (Name.contains(".gather") && !Name.contains("pf."))
      indexed(MPROF_SITE_LOAD, operand(1), operand(3), Call.getType());
    else if (Name.contains(".scatter") && !Name.contains("pf."))
      indexed(MPROF_SITE_STORE, operand(0), operand(1), operand(3)->getType());
    else if (Name.contains(".mask.pmov") && Name.contains(".mem."))
      narrowingStore(Name[Name.find(".mem.") - 1]);
    else
      return none_of(Call.args(),
                     [](Value *Argument) { return Argument->getType()->isPointerTy(); });
    return true;
  }

  void indexed(mprof_site_kind Kind, Value *Base, Value *Mask, Type *Data) {
    Site &Added = lanes(Kind, Shape::Indexed, Base, Mask, Data);
    Added.Indices = operand(2);
    Added.Scale = cast<ConstantInt>(operand(4))->getZExtValue();
    Added.Lanes =
        std::min(Added.Lanes, cast<FixedVectorType>(operand(2)->getType())->getNumElements());
  }

  void narrowingStore(char Width) {
    Site &Added =
        lanes(MPROF_SITE_STORE, Shape::Masked, operand(0), operand(2), operand(1)->getType());
    Added.Row.size = 1U << StringRef("bwd").find(Width);
  }

  Site &lanes(mprof_site_kind Kind, Shape How, Value *Pointer, Value *Mask, Type *Data) {
    Site &Added = add(makeSite(Kind, How, &I, Pointer));
    Added.Row.flags |= MPROF_SITE_LANES | MPROF_SITE_DYNAMIC;
    Added.Row.size = sizeOf(Data->getScalarType());
    Added.Mask = Mask;
    Added.Lanes = cast<FixedVectorType>(Data)->getNumElements();
    return Added;
  }

  void plain(mprof_site_kind Kind, Value *Pointer, Type *Data) {
    if (uint64_t Size = sizeOf(Data))
      add(makeSite(Kind, Shape::Plain, &I, Pointer)).Row.size = Size;
  }

  void range(mprof_site_kind Kind, Value *Pointer, Value *Length) {
    add(makeRange(Kind, &I, Pointer, Length));
  }

  Site &add(Site New) {
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): an operand is never null
    unsigned Space = New.Pointer->getType()->getScalarType()->getPointerAddressSpace();
    New.Row.flags |= (Space == GsAddressSpace ? MPROF_SITE_GS : 0) |
                     (Space == FsAddressSpace ? MPROF_SITE_FS : 0) |
                     (I.isAtomic() ? MPROF_SITE_ATOMIC : 0) |
                     (I.isVolatile() ? MPROF_SITE_VOLATILE : 0);
    return Sites.emplace_back(New);
  }

  Value *operand(unsigned Index) const { return I.getOperand(Index); }
  uint64_t sizeOf(Type *Data) const { return Layout.getTypeStoreSize(Data); }
  Value *bytes(uint64_t Count) const {
    return ConstantInt::get(Type::getInt64Ty(I.getContext()), Count);
  }

  Instruction &I;
  const DataLayout &Layout;
  std::vector<Site> &Sites;
};

} // namespace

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

bool findAccesses(Instruction &I, std::vector<Site> &Sites) {
  return AccessFinder(I, Sites).find();
}

bool loadsApi(const Value *V) {
  const auto *Load = dyn_cast<LoadInst>(V);
  const auto *Global =
      Load ? dyn_cast<GlobalVariable>(Load->getPointerOperand()->stripPointerCasts()) : nullptr;
  return Global && Global->getName() == "mprof_api";
}

} // namespace mprof
