// What the pass knows about functions outside the program.
#ifndef MEMPROF_PASS_LIBRARY_H
#define MEMPROF_PASS_LIBRARY_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class CallBase;
class FunctionType;
} // namespace llvm

namespace mprof {

// Whether a type is the one that a signature of library.def or redirects.def describes.
bool hasSignature(const llvm::FunctionType &Type, llvm::StringRef Signature);

// Whether the callee touches none of the program's data. errno does not count.
bool touchesNoMemory(const llvm::CallBase &Call);

} // namespace mprof

#endif
