#include "pass/describe/Twins.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace mprof {

static SmallVector<unsigned> opcodesOf(const BasicBlock &BB) {
  SmallVector<unsigned> Opcodes;
  for (const Instruction &I : BB)
    if (!I.isDebugOrPseudoInst() && !I.isLifetimeStartOrEnd() && !isa<PHINode, BitCastInst>(I))
      Opcodes.push_back(I.getOpcode());
  return Opcodes;
}

bool areTwins(const BasicBlock &One, const BasicBlock &Other) {
  return opcodesOf(One) == opcodesOf(Other);
}

std::vector<Twins> twinsAfter(const Twins &Blocks) {
  unsigned Ways = Blocks[0]->getTerminator()->getNumSuccessors();
  if (any_of(Blocks, [&](auto *BB) { return BB->getTerminator()->getNumSuccessors() != Ways; }))
    return {};
  std::vector<Twins> Found;
  for (unsigned Way = 0; Way < Ways; Way++) {
    Twins Next;
    for (const BasicBlock *BB : Blocks)
      Next.insert(BB->getTerminator()->getSuccessor(Way));
    if (Next.size() > 1 && all_of(Next, [&](auto *BB) { return areTwins(*BB, *Next[0]); }))
      Found.push_back(std::move(Next));
  }
  return Found;
}

} // namespace mprof
