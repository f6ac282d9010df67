// Finds the prefetches, flushes and non-temporal stores of a surveyed function.
#ifndef MEMPROF_PASS_SURVEY_HINTS_H
#define MEMPROF_PASS_SURVEY_HINTS_H

#include "pass/plan/Plan.h"

namespace mprof {

void findHints(Plan &P);

} // namespace mprof

#endif
