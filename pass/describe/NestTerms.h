// Turns the values of one nest into terms. Arithmetic is taken not to overflow: the runtime checks
// that what the terms give is linear, and the findings that it misses as the program did.
#ifndef MEMPROF_PASS_DESCRIBE_NESTTERMS_H
#define MEMPROF_PASS_DESCRIBE_NESTTERMS_H

#include "memprof/contract.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"

namespace mprof {

// The load that a phi stands for, if the optimiser made it only to reload a fixed address less
// often; otherwise null.
llvm::LoadInst *reloadBehind(llvm::PHINode &Phi, const llvm::Loop &Within,
                             llvm::ScalarEvolution &SE);

// Wherever a term is returned, MPROF_NONE stands for a value that no term can give.
class NestTerms {
public:
  NestTerms(const llvm::Loop &Root, const llvm::LoopInfo &Loops, llvm::ScalarEvolution &SE)
      : Root(Root), Loops(Loops), SE(SE) {}

  uint32_t constant(int64_t Value);
  // A value as it is in the body of `Around`.
  uint32_t of(const llvm::SCEV *Value, const llvm::Loop &Around);

  struct Bounds {
    uint32_t Start, Trips;
  };
  Bounds boundsOf(const llvm::Loop &L, const llvm::BasicBlock &Test);

  std::vector<mprof_term> Terms;
  std::vector<llvm::Value *> Inputs;
  bool UsesRootCounter = false;
  // An inner loop needs a value that the root's own body computes, and that no term can give.
  bool IsHiddenByRoot = false;

private:
  uint32_t add(mprof_term_kind Kind, uint32_t First, uint32_t Second);
  uint32_t combine(mprof_term_kind Kind, uint32_t First, uint32_t Second);
  uint32_t convert(const llvm::SCEV *Value, const llvm::Loop &Around);
  uint32_t ofRecurrence(const llvm::SCEVAddRecExpr *Steps, const llvm::Loop &Around);
  uint32_t ofOpaque(llvm::Value *V, const llvm::Loop &Around);
  uint32_t ofInstruction(llvm::Instruction &I, const llvm::Loop &Around);

  const llvm::Loop &Root;
  const llvm::LoopInfo &Loops;
  llvm::ScalarEvolution &SE;
  llvm::DenseMap<std::pair<uint64_t, uint32_t>, uint32_t> Known;
  unsigned StepsLeft = 0;
};

} // namespace mprof

#endif
