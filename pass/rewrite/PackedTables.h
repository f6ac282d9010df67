// A function's tables and a module's strings, in the packed form that contract.h describes.
#ifndef MEMPROF_PASS_REWRITE_PACKEDTABLES_H
#define MEMPROF_PASS_REWRITE_PACKEDTABLES_H

#include "pass/plan/Plan.h"

namespace mprof {

std::string packTables(const Plan &P);
std::string packStrings(llvm::StringRef Bytes);

} // namespace mprof

#endif
