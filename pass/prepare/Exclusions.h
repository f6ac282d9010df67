// The functions that the user leaves out: by an attribute, or in an ignore list.
//
// Ignore lists have the sanitizers' format. SpecialCaseList does not read them here, because it
// takes patterns for regular expressions in LLVM 14 and for globs later, and silently skips an
// entry of a kind that it does not know.
#ifndef MEMPROF_PASS_PREPARE_EXCLUSIONS_H
#define MEMPROF_PASS_PREPARE_EXCLUSIONS_H

#include "llvm/IR/Module.h"

#include <vector>

namespace mprof {

std::vector<llvm::Function *> findExcluded(llvm::Module &M);

} // namespace mprof

#endif
