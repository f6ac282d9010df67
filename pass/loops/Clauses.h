// Whether an OpenMP clause can name a variable, and how.
#ifndef MEMPROF_PASS_LOOPS_CLAUSES_H
#define MEMPROF_PASS_LOOPS_CLAUSES_H

#include "memprof/contract.h"

#include "llvm/IR/DebugInfoMetadata.h"

#include <string>

namespace mprof {

// The name, with its namespaces, by which a clause at a loop's keyword can take a global; or empty.
std::string nameWithScopes(const llvm::DIGlobalVariable &Variable, const llvm::DILocation &Keyword);

// Whether OpenMP can make each thread a copy that behaves like the original.
bool canBeCopied(const llvm::DIType *Type);

// The flags of mprof_scalar that follow from a variable's type.
uint32_t typeFlags(const llvm::DIType *Type);

// In bytes; UINT32_MAX if that is too few, or the size is only known at run time.
uint32_t copySize(const llvm::DIType *Type);

// Whether OpenMP can count iterations with a variable of this type.
bool canCount(const llvm::DIType *Type);

// The bytes by which a variable of this type moves when 1 is added; 0 if `linear` cannot take it.
int64_t linearUnit(const llvm::DIType *Type);

} // namespace mprof

#endif
