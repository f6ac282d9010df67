// What the pass knows about functions outside the program.
#ifndef MEMPROF_PASS_LIBRARY_H
#define MEMPROF_PASS_LIBRARY_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class FunctionType;
} // namespace llvm

namespace mprof {

// Whether a type is the one that a signature of library.def or redirects.def describes.
bool hasSignature(const llvm::FunctionType &Type, llvm::StringRef Signature);

// IndirectAllocators.cpp: lets findLibraryCall see allocators that are called through pointers.
// False if the function is unchanged.
bool exposeIndirectAllocators(llvm::Function &F);

} // namespace mprof

#endif
