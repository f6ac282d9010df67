// A loop that the optimiser has unrolled, replaced or worked out has no block of its own to count.
// Its witness is a block that must run if the loop does.
#ifndef MEMPROF_PASS_COPIES_WITNESSES_H
#define MEMPROF_PASS_COPIES_WITNESSES_H

#include "pass/copies/SourceLoops.h"

namespace mprof {

// By source loop: the first block with any of its code. Failing that, a loop of the user's gets the
// first block with code of its function, or else of that function's caller, and is numbered here.
llvm::DenseMap<uint32_t, uint32_t> findWitnesses(const Plan &P, SourceLoops &Loops);

} // namespace mprof

#endif
