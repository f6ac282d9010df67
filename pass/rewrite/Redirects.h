// A runtime that was opened with dlopen interposes nothing, so the pass replaces each function of
// redirects.def with a stub that jumps to the runtime's version, or to the original until there is
// a runtime. Replacing the function, not its calls, also covers calls through pointers.
#ifndef MEMPROF_PASS_REWRITE_REDIRECTS_H
#define MEMPROF_PASS_REWRITE_REDIRECTS_H

#include "llvm/IR/Module.h"

namespace mprof {

// `Link` is the image's struct mprof_link. Calls in excluded functions are redirected too.
void redirectCalls(llvm::Module &M, llvm::Constant *Link);

} // namespace mprof

#endif
