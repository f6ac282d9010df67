#include "pass/loops/WorkSharing.h"

#include "memprof/contract.h"
#include "pass/support/Compat.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace mprof {
namespace {

constexpr unsigned ScheduleArgument = 2;
constexpr uint8_t UnchunkedSchedule = 34; // kmp_sch_static, in the low byte

// The first loop that is entered after a block.
const llvm::Loop *loopAfter(const BasicBlock *Start, const LoopInfo &Loops) {
  SmallSetVector<const BasicBlock *, 8> Reached;
  Reached.insert(Start);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const BasicBlock *BB = Reached[Next];
    if (const llvm::Loop *L = Loops.getLoopFor(BB); L && !L->contains(Start))
      return L;
    Reached.insert(succ_begin(BB), succ_end(BB));
  }
  return nullptr;
}

} // namespace

DenseMap<const llvm::Loop *, uint32_t> findWorkSharing(Function &F, const LoopInfo &Loops) {
  DenseMap<const llvm::Loop *, uint32_t> Flags;
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    StringRef Callee = Call ? Call->getCalledOperand()->getName() : "";
    bool IsStatic = hasPrefix(Callee, "__kmpc_for_static_init");
    const llvm::Loop *L = IsStatic || hasPrefix(Callee, "__kmpc_dispatch_init")
                              ? loopAfter(I.getParent(), Loops)
                              : nullptr;
    if (!L)
      continue;
    const auto *Schedule = dyn_cast<ConstantInt>(Call->getArgOperand(ScheduleArgument));
    bool IsWhole = IsStatic && Schedule && uint8_t(Schedule->getZExtValue()) == UnchunkedSchedule;
    if (!IsWhole && L->getSubLoops().size() == 1) {
      Flags[L] = MPROF_SOURCE_TAKES_CHUNKS;
      L = L->getSubLoops().front();
    }
    Flags[L] = MPROF_SOURCE_THREADED;
  }
  return Flags;
}

} // namespace mprof
