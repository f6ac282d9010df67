// The kernel starts the stack at a random offset in its page, which also depends on the size of the
// environment. That would decide which variables share a line or a set of the first cache.
#ifndef MEMPROF_PASS_REWRITE_STACKALIGNMENT_H
#define MEMPROF_PASS_REWRITE_STACKALIGNMENT_H

#include "pass/x86/MachineFacts.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

namespace mprof {

// Whether the C library calls it on the process's first stack. One that the program calls too may
// recur, and could not spare two pages each time.
inline bool startsProgram(const llvm::Function &F) {
  if (llvm::any_of(F.users(), [&](const llvm::User *Each) {
        const auto *Call = llvm::dyn_cast<llvm::CallBase>(Each);
        return Call && Call->getCalledOperand() == &F;
      }))
    return false;
  const auto *Constructors = F.getParent()->getNamedGlobal("llvm.global_ctors");
  return F.getName() == "main" ||
         (Constructors && Constructors->hasInitializer() &&
          llvm::any_of(Constructors->getInitializer()->operands(), [&](const llvm::Use &Entry) {
            return llvm::cast<llvm::Constant>(Entry)->getAggregateElement(1) == &F;
          }));
}

// The back end aligns a whole frame to suit its strictest variable. A jump would give that up.
inline void alignFrameToPage(llvm::Function &F) {
  llvm::IRBuilder<> Builder(&F.getEntryBlock().front());
  llvm::AllocaInst *Variable = Builder.CreateAlloca(Builder.getInt8Ty());
  Variable->setAlignment(llvm::Align(x86::PageSize));
  auto *Signature = llvm::FunctionType::get(Builder.getVoidTy(), {Variable->getType()}, false);
  Builder.CreateCall(Signature, llvm::InlineAsm::get(Signature, "", "r", true), {Variable})
      ->setDoesNotThrow();
  F.addFnAttr("disable-tail-calls", "true");
}

} // namespace mprof

#endif
