// One entry of a source loop may run several copies in turn: a vector loop, and then the loop that
// does the last few iterations.
#ifndef MEMPROF_PASS_COPIES_ENTRIES_H
#define MEMPROF_PASS_COPIES_ENTRIES_H

#include "pass/plan/Plan.h"

#include "llvm/IR/Dominators.h"

namespace mprof {

// Gives such copies one `entry`, and marks all but the first MPROF_LOOP_CONTINUES. Each loop has
// its `source` and `iterations_in_pass` already, and the source loops have their rows.
void joinEntries(Plan &P, const llvm::DominatorTree &Dominators);

} // namespace mprof

#endif
