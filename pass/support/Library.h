// What the pass knows about functions outside the program.
#ifndef MEMPROF_PASS_SUPPORT_LIBRARY_H
#define MEMPROF_PASS_SUPPORT_LIBRARY_H

#include "memprof/contract.h"

#include "llvm/ADT/StringRef.h"

namespace llvm {
class CallBase;
class FunctionType;
} // namespace llvm

namespace mprof {

// Whether a type is the one that a signature of library.def or redirects.def describes.
bool hasSignature(const llvm::FunctionType &Type, llvm::StringRef Signature);

// A call's row of library.def, or MPROF_NONE, and when to hook it.
struct LibraryCall {
  uint32_t Row = MPROF_NONE;
  bool Before = false, After = false;
};
LibraryCall findLibraryCall(const llvm::CallBase &Call);

bool touchesNoMemory(const llvm::CallBase &Call);
bool writesNoMemory(const llvm::CallBase &Call);
// Whether a call reads only a std::string's pointer and length, and none of its characters.
bool inspectsString(const llvm::CallBase &Call);
// Whether a call is of an intrinsic that only informs the compiler or the processor, and so reads
// and writes none of the program's data, whatever its attributes say.
bool isBookkeeping(const llvm::CallBase &Call);

} // namespace mprof

#endif
