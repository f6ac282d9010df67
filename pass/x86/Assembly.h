// Writing inline assembly.
#ifndef MEMPROF_PASS_X86_ASSEMBLY_H
#define MEMPROF_PASS_X86_ASSEMBLY_H

#include "llvm/IR/IRBuilder.h"

#include <string>

namespace mprof::x86 {

// Replaces each <name> in a piece of assembly with its number.
std::string fill(llvm::StringRef Pattern,
                 std::initializer_list<std::pair<llvm::StringRef, uint64_t>> Numbers);

// Assembly that may change the flags and gives this many words: several come as a struct.
llvm::CallInst *emitAssembly(llvm::IRBuilder<> &Builder, const std::string &Code,
                             llvm::StringRef Constraints, unsigned Outputs,
                             llvm::ArrayRef<llvm::Value *> Inputs);

} // namespace mprof::x86

#endif
