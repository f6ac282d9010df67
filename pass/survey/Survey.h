// Cuts a function into blocks that run whole, and lists their sites, calls and loops.
#ifndef MEMPROF_PASS_SURVEY_SURVEY_H
#define MEMPROF_PASS_SURVEY_SURVEY_H

#include "pass/plan/Plan.h"

namespace mprof {

// Which of the source's loops a compiled one is a copy of.
struct LoopIdentity {
  uint32_t Source; // or MPROF_NONE
  const llvm::DILocation *Keyword;
};
using LoopIdentifier = llvm::function_ref<LoopIdentity(const llvm::Loop &)>;

// The attribute of a loop that counts as part of the code around it.
constexpr char UnlistedLoop[] = "mprof.unlisted";

// Makes room for the probes around calls. It must come before the survey.
void separateReturns(llvm::Function &F);

// Changes the code only by adding preheaders and the phis that close loops.
void survey(Plan &P, LoopIdentifier Identify, llvm::FunctionAnalysisManager &Analyses);

} // namespace mprof

#endif
