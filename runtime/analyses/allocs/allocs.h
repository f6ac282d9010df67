/* For the code that counts allocations. */
#ifndef RUNTIME_ANALYSES_ALLOCS_ALLOCS_H
#define RUNTIME_ANALYSES_ALLOCS_ALLOCS_H

#include "runtime/tally/tally.h"

extern struct analysis allocs_analysis;

#endif
