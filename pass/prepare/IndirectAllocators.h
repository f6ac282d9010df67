// Many C libraries keep malloc in a table of hooks. A call through a pointer that has an
// allocator's type is given a direct twin, taken if the pointer is that allocator, which is then
// modelled like any other. This costs the program a comparison and a branch at each such call.
#ifndef MEMPROF_PASS_PREPARE_INDIRECTALLOCATORS_H
#define MEMPROF_PASS_PREPARE_INDIRECTALLOCATORS_H

#include "llvm/IR/Function.h"

namespace mprof {

void exposeIndirectAllocators(llvm::Function &F);

} // namespace mprof

#endif
