// Flang's symbols, as the source spells them.
#ifndef MEMPROF_PASS_FLANG_SYMBOLS_H
#define MEMPROF_PASS_FLANG_SYMBOLS_H

#include "pass/flang/Statements.h"

#include "llvm/IR/Module.h"

namespace mprof::flang {

// Gives each procedure a readable name: `grid::relax` in a module, `heat::step` within the program
// `heat`, and `sum` for a routine of flang's runtime.
void nameProcedures(llvm::Module &M, Statements &Source);

// That name; empty if the symbol needs none.
llvm::StringRef nameOf(const llvm::Function &F);

// Whether a function is the body of an OpenMP region or task; and whether of a task.
bool isOutlined(const llvm::Function &F);
bool isTask(const llvm::Function &F);

// The variable, type or procedure that a symbol names, without its scopes.
llvm::StringRef entityOf(llvm::StringRef Symbol);

// Whether a function belongs to flang's runtime, or is a copy of one that flang has generated.
bool isIntrinsicRoutine(const llvm::Function &F);

} // namespace mprof::flang

#endif
