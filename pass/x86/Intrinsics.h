// Which memory the processor's own intrinsics touch.
#ifndef MEMPROF_PASS_X86_INTRINSICS_H
#define MEMPROF_PASS_X86_INTRINSICS_H

#include "pass/plan/Sites.h"

#include "llvm/IR/IntrinsicInst.h"

namespace mprof::x86 {

bool isOwnIntrinsic(const llvm::IntrinsicInst &Call);

bool flushesLine(const llvm::IntrinsicInst &Call);

// Appends the sites of such an intrinsic. Returns whether they are all that it does to memory.
bool findAccesses(llvm::IntrinsicInst &Call, SiteAppender &Add);

} // namespace mprof::x86

#endif
