#include "pass/loops/WorkSharing.h"

#include "memprof/contract.h"
#include "pass/support/Compat.h"
#include "pass/survey/Survey.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace mprof {
namespace {

constexpr unsigned ScheduleArgument = 2;
constexpr uint8_t UnchunkedSchedule = 34; // kmp_sch_static, in the low byte

bool startsSharing(StringRef Callee) {
  return hasPrefix(Callee, "__kmpc_for_static_init") || hasPrefix(Callee, "__kmpc_dispatch_init");
}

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

bool managesPrivateData(const Function &F) {
  return F.getName().contains(".omp.") || any_of(instructions(F), [](const Instruction &I) {
           const auto *Call = dyn_cast<CallBase>(&I);
           StringRef Callee = Call ? Call->getCalledOperand()->getName() : "";
           return hasPrefix(Callee, "__kmpc_reduce") || startsSharing(Callee);
         });
}

// Before the optimiser has run, a written loop has an ID, or else goes back by a plain `goto`.
bool isWritten(const llvm::Loop &L) {
  const BasicBlock *Latch = L.getLoopLatch();
  return L.getLoopID() || !Latch || Latch->getSingleSuccessor();
}

bool retriesExchange(const llvm::Loop &L) {
  return any_of(*L.getLoopLatch(), [](const Instruction &I) { return isa<AtomicCmpXchgInst>(I); });
}

} // namespace

DenseMap<const llvm::Loop *, uint32_t> findWorkSharing(Function &F, const LoopInfo &Loops) {
  DenseMap<const llvm::Loop *, uint32_t> Flags;
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    StringRef Callee = Call ? Call->getCalledOperand()->getName() : "";
    const llvm::Loop *L = startsSharing(Callee) ? loopAfter(I.getParent(), Loops) : nullptr;
    if (!L)
      continue;
    const auto *Schedule = dyn_cast<ConstantInt>(Call->getArgOperand(ScheduleArgument));
    bool IsWhole = Callee.contains("static") && Schedule &&
                   uint8_t(Schedule->getZExtValue()) == UnchunkedSchedule;
    if (!IsWhole && L->getSubLoops().size() == 1) {
      Flags[L] = MPROF_SOURCE_TAKES_CHUNKS;
      L = L->getSubLoops().front();
    }
    Flags[L] = MPROF_SOURCE_THREADED;
  }
  return Flags;
}

void unlistBookkeeping(Function &F, FunctionAnalysisManager &Analyses) {
  const LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
  DenseMap<const llvm::Loop *, uint32_t> Shared = findWorkSharing(F, Loops);
  bool HasPrivateData = managesPrivateData(F);
  for (llvm::Loop *L : Loops.getLoopsInPreorder()) {
    bool IsInBody = any_of(Shared, [&](const auto &Each) {
      return Each.second == MPROF_SOURCE_THREADED && Each.first->contains(L);
    });
    if (!isWritten(*L) && ((HasPrivateData && !IsInBody) || retriesExchange(*L)))
      addStringMetadataToLoop(L, UnlistedLoop, 1);
  }
}

} // namespace mprof
