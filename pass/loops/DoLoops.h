// What OpenMP asks of a loop in Fortran, and which of its data a clause can name.
#ifndef MEMPROF_PASS_LOOPS_DOLOOPS_H
#define MEMPROF_PASS_LOOPS_DOLOOPS_H

#include "pass/flang/Designators.h"
#include "pass/flang/Statements.h"
#include "pass/loops/LoopFacts.h"

namespace mprof {

class DoLoop {
public:
  // The loop has a position.
  DoLoop(const llvm::Loop &L, flang::Statements &Source);

  // Why no directive can be put on the line above, or empty.
  llvm::StringRef obstacle() const;

  // Empty unless it is a `do` with a counter.
  llvm::StringRef counter() const { return Counter; }

  // The bounds must keep the original, so no clause can take a variable of theirs.
  bool isInHeading(llvm::StringRef Name) const;

  // The variables in memory that a clause could name, and the counter if it is one.
  std::vector<LoopVariable> variablesInMemory(const LoopAccesses &Accesses) const;

private:
  bool mayBeReadAfter(const llvm::StoreInst &Step) const;
  std::vector<flang::Designator> dataUsed() const;
  bool canName(const flang::Designator &Data) const;
  LoopVariable objectFor(const flang::Designator &Data) const;

  const llvm::Loop &L;
  const llvm::Function &F;
  flang::Statements &Source;
  mutable flang::DerivedTypes Types;
  mutable flang::Designators Finder;
  const llvm::DIFile *File;
  unsigned First, Last; // lines
  std::string Counter;
};

} // namespace mprof

#endif
