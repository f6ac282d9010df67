// A function's tables, in the packed form that contract.h describes.
#ifndef MEMPROF_PASS_REWRITE_PACKEDTABLES_H
#define MEMPROF_PASS_REWRITE_PACKEDTABLES_H

#include "pass/plan/Plan.h"

namespace mprof {

std::string packTables(const Plan &P);

} // namespace mprof

#endif
