// What a verdict needs to know of a loop as it was written, and no access shows: how it ends, what
// passes between its iterations in registers, and whether OpenMP would take it and its variables.
#ifndef MEMPROF_PASS_LOOPS_LOOPFACTS_H
#define MEMPROF_PASS_LOOPS_LOOPFACTS_H

#include "pass/loops/Heading.h"
#include "pass/loops/LoopMemory.h"
#include "pass/loops/Mentions.h"
#include "pass/survey/StackAllocations.h"

namespace mprof {

// A row of mprof_scalar to be.
struct LoopVariable {
  mprof_scalar_kind Kind;
  mprof_operator Reduction;
  const llvm::DIVariable *Variable; // or null
  const llvm::DILocation *At;       // or null
  std::string Name, Syntax;
  uint32_t Flags, Size;
};

// Refers to metadata but to no instruction, and so outlives its function.
struct LoopFacts {
  const llvm::DILocation *Keyword = nullptr;
  uint32_t Flags = 0;   // of mprof_source_loop
  std::string Obstacle; // to a pragma
  std::vector<LoopVariable> Variables;
  // Calls such as abort(), by which the loop ends early if they are ever made.
  llvm::SmallVector<const llvm::DILocation *, 1> FatalCalls;
  uint64_t LeastStep = 0;      // of its integer inductions; 0 if it has none with a constant step
  unsigned CarriedScalars = 0; // phis of the header that are no inductions
  LoopMemory Memory;
};

// What the descriptions of all loops in a module share.
struct FactSources {
  llvm::FunctionAnalysisManager &Analyses;
  PositionKeys &Keys;
  HeadingReader &Headings;
  ReductionHalves Halves;
};

// Describes the loops of a function that is in the source view.
class LoopDescriber {
public:
  // `Mentioned` was found before the function's variables were promoted.
  LoopDescriber(llvm::Function &F, const Mentions &Mentioned, FactSources &Sources);

  LoopFacts describe(llvm::Loop &L) const;

  llvm::Function &F;
  const Mentions &Mentioned;
  FactSources &Sources;
  const VariableNames Names;
  const std::vector<StackAllocation> Allocations;
  const llvm::DenseMap<const llvm::Loop *, uint32_t> WorkSharing;
  const bool ReadsErrno;
};

} // namespace mprof

#endif
