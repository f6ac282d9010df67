// Names the functions that clang outlines for OpenMP after the one in which they were written.
#ifndef MEMPROF_PASS_DESCRIBE_OUTLINEDNAMES_H
#define MEMPROF_PASS_DESCRIBE_OUTLINEDNAMES_H

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"

#include <string>

namespace mprof {

// Of a function that is not outlined.
std::string writtenName(const llvm::Function &F);

// Such as `solve(int)::{OpenMP region#2}`, by symbol, with the names that flang's procedures have
// been given. For a module in which nothing is inlined yet.
llvm::StringMap<std::string> nameOutlinedFunctions(const llvm::Module &M);

} // namespace mprof

#endif
