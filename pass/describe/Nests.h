// Models of loop nests, in which the findings try other orders, tiles and paddings.
//
// They are made after inlining, which opens containers up, and before vectorising and unrolling,
// which hide the source's strides. Until the optimiser has finished, a model is tied to the code
// only by a tag on its outermost loop and by handles on its inputs, so it changes no decision.
#ifndef MEMPROF_PASS_DESCRIBE_NESTS_H
#define MEMPROF_PASS_DESCRIBE_NESTS_H

#include "pass/plan/Plan.h"

#include "llvm/IR/DebugLoc.h"
#include "llvm/IR/ValueHandle.h"

namespace mprof {

// Parts and terms are numbered from 0, and have no places or names yet.
struct NestModel {
  struct Part {
    mprof_part Row;
    llvm::DebugLoc At;
    llvm::StringRef Name;
  };
  std::vector<Part> Parts;
  std::vector<mprof_term> Terms;
  std::vector<llvm::WeakTrackingVH> Inputs;
};

class Nests {
public:
  void note(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);
  // Adds the models of a surveyed function's loops to its plan.
  void describe(Plan &P, llvm::FunctionAnalysisManager &Analyses) const;

private:
  std::vector<NestModel> Models;
};

} // namespace mprof

#endif
