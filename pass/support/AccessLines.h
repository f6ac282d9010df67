// LLVM 14's loop vectoriser gives the scalar copies that it makes of a strided access the position
// of the loop's increment. It does copy their metadata, so the true position travels in that.
#ifndef MEMPROF_PASS_SUPPORT_ACCESSLINES_H
#define MEMPROF_PASS_SUPPORT_ACCESSLINES_H

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"

namespace mprof {

constexpr llvm::StringLiteral AccessLineKind = "mprof.line";

struct NoteAccessLines : llvm::PassInfoMixin<NoteAccessLines> {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager & /*Analyses*/) {
    for (llvm::Instruction &I : instructions(F))
      if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(I))
        I.setMetadata(AccessLineKind, I.getDebugLoc().getAsMDNode());
    return llvm::PreservedAnalyses::all();
  }
};

inline void restoreAccessLines(llvm::Function &F) {
  unsigned Kind = F.getContext().getMDKindID(AccessLineKind);
  for (llvm::Instruction &I : instructions(F)) {
    if (llvm::MDNode *Line = I.getMetadata(Kind)) {
      I.setDebugLoc(llvm::DebugLoc(Line));
      I.setMetadata(Kind, nullptr);
    }
  }
}

} // namespace mprof

#endif
