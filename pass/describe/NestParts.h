// Finds the parts of one nest, in the loops where the source has them.
#ifndef MEMPROF_PASS_DESCRIBE_NESTPARTS_H
#define MEMPROF_PASS_DESCRIBE_NESTPARTS_H

#include "pass/describe/Nests.h"
#include "pass/support/VariableNames.h"

#include "llvm/Analysis/ScalarEvolution.h"

#include <optional>

namespace mprof {

// Nothing if the loop makes a poor root: its trips are unknown, it only repeats what is inside it,
// or it keeps the loops inside it from being understood.
std::optional<NestModel> modelNest(llvm::Loop &Root, llvm::LoopInfo &Loops,
                                   llvm::ScalarEvolution &SE, const VariableNames &Names);

} // namespace mprof

#endif
