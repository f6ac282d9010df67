// IR has no addresses, sizes or spills, and instrumented code is larger than the real thing. So a
// forked child compiles the module as it stands, with a line number of its own for each IR
// instruction, and reads back where each machine instruction came from. If the back end crashes,
// only the child dies.
#ifndef MEMPROF_PASS_DESCRIBE_COMPILEDCOPY_H
#define MEMPROF_PASS_DESCRIBE_COMPILEDCOPY_H

#include "pass/describe/CompiledFunction.h"

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace mprof {

// One for each function, or none if the module could not be compiled.
std::vector<CompiledFunction>
compileCopy(llvm::Module &M, llvm::ArrayRef<llvm::Function *> Functions, unsigned OptLevel);

} // namespace mprof

#endif
