#include "pass/x86/BackEnd.h"

#include "pass/x86/Assembly.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace mprof::x86 {
namespace {

// Probes call, unknown to the back end, which would otherwise free an array of run-time size while
// it is still in use.
void pinStackRestores(Function &F) {
  for (Instruction &I : instructions(F)) {
    auto *Restore = dyn_cast<IntrinsicInst>(&I);
    if (!Restore || Restore->getIntrinsicID() != Intrinsic::stackrestore)
      continue;
    IRBuilder<> Builder(Restore);
    Value *Saved = Restore->getArgOperand(0);
    Restore->setArgOperand(
        0,
        Builder.CreateIntToPtr(emitAssembly(Builder, "", "=r,0", 1,
                                            {Builder.CreatePtrToInt(Saved, Builder.getInt64Ty())}),
                               Saved->getType()));
  }
}

// After each piece of assembly the back end renumbers the rest of its basic block, which takes
// quadratic time. It does not join a block to the one before if its address is taken.
void splitLongBlocks(Function &F) {
  constexpr unsigned MostProbesInBlock = 128;
  std::vector<Instruction *> Cuts;
  for (BasicBlock &BB : F) {
    size_t EarlierCuts = Cuts.size();
    unsigned Count = 0;
    for (Instruction &I : BB) {
      auto *Call = dyn_cast<CallInst>(&I);
      if (auto *Local = dyn_cast<AllocaInst>(&I); Local && Local->isStaticAlloca())
        Cuts.resize(EarlierCuts); // it must stay in the entry block
      else if (Call && Call->isInlineAsm() && ++Count % MostProbesInBlock == 0)
        Cuts.push_back(&I);
    }
  }
  // From the end, so that no instruction is moved twice.
  for (Instruction *Cut : reverse(Cuts)) {
    BasicBlock *Rest = Cut->getParent()->splitBasicBlock(Cut);
    IRBuilder<> Builder(Cut);
    emitAssembly(Builder, "", "X", 0, {BlockAddress::get(Rest)});
  }
}

} // namespace

void prepareForBackEnd(Function &F, ArrayRef<AllocaInst *> Variables) {
  pinStackRestores(F);
  F.addFnAttr(Attribute::NoRedZone); // probes call
  // A memory operand might otherwise name a thread-local's segment, which `lea` ignores.
  F.addFnAttr("indirect-tls-seg-refs");
  // The back end takes quadratic time over a register that joins very many paths.
  constexpr unsigned WidestJoin = 512;
  if (none_of(F, [](BasicBlock &BB) { return BB.hasNPredecessorsOrMore(WidestJoin); })) {
    DominatorTree Dominators(F);
    PromoteMemToReg(Variables, Dominators);
  }
  splitLongBlocks(F);
}

} // namespace mprof::x86
