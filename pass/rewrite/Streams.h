// A one-block loop whose addresses all step by constants can run without probes. The runtime is
// told about the whole entry afterwards, and works through it a line at a time. A short entry is
// not worth the call, so it goes to the original loop, with the usual probes.
#ifndef MEMPROF_PASS_REWRITE_STREAMS_H
#define MEMPROF_PASS_REWRITE_STREAMS_H

#include "pass/plan/Plan.h"

namespace mprof {

struct StreamedLoop {
  // Sends long entries to the unprobed copy. Do this last: the plan may refer to the branch it
  // replaces.
  void connect() const;

  uint32_t Loop;
  llvm::Instruction *Enter;
  llvm::Value *IsLong;
  llvm::Instruction *Before, *After; // the unprobed copy
  std::vector<llvm::Value *> Words;  // of its struct mprof_streams, from the trips on
};

// Gives each such loop its unprobed copy, in blocks that the plan does not list.
std::vector<StreamedLoop> streamLoops(Plan &P, llvm::FunctionAnalysisManager &Analyses);

} // namespace mprof

#endif
