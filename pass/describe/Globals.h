// Globals are listed by symbol, and the runtime finds their addresses in the image's symbol table.
// A table of addresses would keep alive what --gc-sections and comdats should drop.
#ifndef MEMPROF_PASS_DESCRIBE_GLOBALS_H
#define MEMPROF_PASS_DESCRIBE_GLOBALS_H

#include "llvm/IR/Module.h"

#include <string>

namespace mprof {

// The text of mprof_module's `globals`.
std::string listGlobals(const llvm::Module &M);

} // namespace mprof

#endif
