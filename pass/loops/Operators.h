// Recognises one step of a reduction, in whichever way unoptimised or optimised code spells it.
#ifndef MEMPROF_PASS_LOOPS_OPERATORS_H
#define MEMPROF_PASS_LOOPS_OPERATORS_H

#include "memprof/contract.h"

#include "llvm/IR/Instructions.h"

namespace mprof {

// In operations. It bounds the time that we take.
constexpr unsigned DeepestComparison = 8;

// Whether two expressions, which unoptimised code evaluates separately, have one value.
bool isSameValue(const llvm::Value *A, const llvm::Value *B, unsigned Depth = 0);

bool hasEffect(const llvm::Instruction &I);

const llvm::Value *beforeWidening(const llvm::Value *V);

// Whether storing a value in the other's variable could drop bits.
bool isWiderInteger(const llvm::Value &V, const llvm::Value &Variable);

// A select, or the phi that ends an `if`.
struct Choice {
  llvm::Value *Condition, *IfTrue, *IfFalse;
};

// Where an arm of a branch ends, if it does nothing but perhaps `Allowed`.
const llvm::BasicBlock *endOfQuietArm(const llvm::BasicBlock *Arm,
                                      const llvm::Instruction *Allowed = nullptr);

// The phi that is a branch's only consequence, or null.
llvm::PHINode *soleResultOf(llvm::BranchInst &Branch, Choice &Made);

// The operator of `Taken = Test ? Candidate : Kept`, or of the reverse if not `WhenTrue`.
mprof_operator extremeOf(const llvm::CmpInst &Test, const llvm::Value *Kept,
                         const llvm::Value *Candidate, bool WhenTrue);

// The operator with which an instruction accumulates into this operand of it.
mprof_operator operatorAt(const llvm::Use &Operand);

} // namespace mprof

#endif
