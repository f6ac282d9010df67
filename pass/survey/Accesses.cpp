#include "pass/survey/Accesses.h"

#include "pass/plan/Sites.h"
#include "pass/support/Library.h"
#include "pass/x86/Intrinsics.h"
#include "pass/x86/Target.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace mprof {
namespace {

class AccessFinder {
public:
  AccessFinder(Instruction &I, std::vector<Site> &Sites) : I(I), Add(I, Sites) {}

  bool find() {
    if (auto *Load = dyn_cast<LoadInst>(&I)) {
      if (!loadsApi(Load))
        Add.plain(MPROF_SITE_LOAD, Load->getPointerOperand(), Load->getType());
    } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
      Add.plain(MPROF_SITE_STORE, Store->getPointerOperand(), Store->getValueOperand()->getType());
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I)) {
      Add.plain(MPROF_SITE_LOAD, operand(0), operand(1)->getType());
      Add.plain(MPROF_SITE_STORE, operand(0), operand(1)->getType());
    } else if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&I)) {
      return findInIntrinsic(*Intrinsic);
    } else if (auto *Call = dyn_cast<CallBase>(&I)) {
      for (unsigned Index = 0; Index < Call->arg_size(); Index++)
        if (Call->isByValArgument(Index))
          Add.range(MPROF_SITE_LOAD, operand(Index),
                    bytes(Add.sizeOf(Call->getParamByValType(Index))));
      return false;
    }
    return true;
  }

private:
  bool findInIntrinsic(IntrinsicInst &Call) {
    if (auto *Memory = dyn_cast<AnyMemIntrinsic>(&Call)) {
      if (auto *Transfer = dyn_cast<AnyMemTransferInst>(Memory))
        Add.range(MPROF_SITE_LOAD, Transfer->getRawSource(), Memory->getLength());
      Add.range(MPROF_SITE_STORE, Memory->getRawDest(), Memory->getLength());
      return true;
    }
    switch (Call.getIntrinsicID()) {
    case Intrinsic::vacopy:
      Add.range(MPROF_SITE_LOAD, operand(1), bytes(x86::VaListSize));
      [[fallthrough]];
    case Intrinsic::vastart:
      Add.range(MPROF_SITE_STORE, operand(0), bytes(x86::VaListSize));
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
      // One that we do not know counts as a call that was not seen.
      return x86::isOwnIntrinsic(Call) ? x86::findAccesses(Call, Add) : isBookkeeping(Call);
    }
  }

  // The mask is counted from the end, because only some versions of LLVM have an alignment before
  // it.
  bool maskedLoad(CallBase &Call, Shape How) {
    Add.lanes(MPROF_SITE_LOAD, How, operand(0), operand(Call.arg_size() - 2), Call.getType());
    return true;
  }

  bool maskedStore(CallBase &Call, Shape How) {
    Add.lanes(MPROF_SITE_STORE, How, operand(1), operand(Call.arg_size() - 1),
              operand(0)->getType());
    return true;
  }

  Value *operand(unsigned Index) const { return I.getOperand(Index); }
  Value *bytes(uint64_t Count) const {
    return ConstantInt::get(Type::getInt64Ty(I.getContext()), Count);
  }

  Instruction &I;
  SiteAppender Add;
};

} // namespace

bool findAccesses(Instruction &I, std::vector<Site> &Sites) {
  size_t First = Sites.size();
  bool IsComplete = AccessFinder(I, Sites).find();
  for (Site &Added : drop_begin(Sites, First))
    Added.Row.flags |= x86::segmentFlags(*Added.Pointer) | (I.isAtomic() ? MPROF_SITE_ATOMIC : 0) |
                       (I.isVolatile() ? MPROF_SITE_VOLATILE : 0);
  return IsComplete;
}

bool loadsApi(const Value *V) {
  const auto *Load = dyn_cast<LoadInst>(V);
  const auto *Global =
      Load ? dyn_cast<GlobalVariable>(Load->getPointerOperand()->stripPointerCasts()) : nullptr;
  return Global && Global->getName() == "mprof_api";
}

} // namespace mprof
