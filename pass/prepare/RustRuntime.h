// Keeps in sight what Rust's standard library does for the program.
#ifndef MEMPROF_PASS_PREPARE_RUSTRUNTIME_H
#define MEMPROF_PASS_PREPARE_RUSTRUNTIME_H

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"

#include <string>

namespace mprof {

// Stops the optimiser from inlining the program's own global allocator, and `thread::scope`, whose
// calls are hooked.
void keepHookedCalls(llvm::Module &M);

// Part of the library comes compiled, and allocates out of sight: `format!`, `fs::read`, the growth
// of a `String`. So memprof-rustc has the linker wrap the C allocator. If it says so, this defines
// the wrappers, to be instrumented like any function, and adds what they are called to `Names`.
void wrapAllocator(llvm::Module &M, llvm::StringMap<std::string> &Names);

} // namespace mprof

#endif
