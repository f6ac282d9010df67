#include "pass/survey/Hints.h"

#include "pass/x86/Intrinsics.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

#include <optional>

using namespace llvm;

namespace mprof {
namespace {

// Without its block and place.
std::optional<Hint> hintOf(Instruction &I) {
  constexpr unsigned IsOfData = 3; // an argument of a prefetch
  if (isa<StoreInst>(I) && I.hasMetadata(LLVMContext::MD_nontemporal)) {
    uint64_t Size = I.getModule()->getDataLayout().getTypeStoreSize(I.getOperand(0)->getType());
    return Hint{{MPROF_HINT_STREAMED, 0, 0}, &I, I.getOperand(1), Size - 1};
  }
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (Call && x86::flushesLine(*Call))
    return Hint{{MPROF_HINT_FLUSH, 0, 0}, &I, I.getOperand(0), 0};
  if (Call && Call->getIntrinsicID() == Intrinsic::prefetch &&
      cast<ConstantInt>(I.getOperand(IsOfData))->isOne())
    return Hint{{MPROF_HINT_PREFETCH, 0, 0}, &I, I.getOperand(0), 0};
  return std::nullopt;
}

} // namespace

void findHints(Plan &P) {
  for (uint32_t Index = 0; Index < P.Blocks.size(); Index++) {
    const Block &Each = P.Blocks[Index];
    for (Instruction &I : make_range(Each.First->getIterator(), ++Each.Last->getIterator())) {
      std::optional<Hint> Found = hintOf(I);
      if (!Found || Found->Pointer->getType()->getPointerAddressSpace())
        continue;
      Found->Row.block = Index;
      Found->Row.place = P.place(I.getDebugLoc().get());
      P.Hints.push_back(*Found);
    }
  }
}

} // namespace mprof
