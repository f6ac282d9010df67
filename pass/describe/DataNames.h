// Says of each site which variable and field it reaches, and of each call what receives the memory
// that it may allocate.
#ifndef MEMPROF_PASS_DESCRIBE_DATANAMES_H
#define MEMPROF_PASS_DESCRIBE_DATANAMES_H

#include "pass/describe/FortranData.h"
#include "pass/describe/Receivers.h"
#include "pass/describe/WrittenMembers.h"
#include "pass/plan/Plan.h"

namespace mprof {

// What the optimiser would hide.
struct WrittenData {
  WrittenReceivers Receivers;
  WrittenMembers Members;
  std::optional<FortranData> Fortran; // instead of those

  void note(llvm::Module &M);
};

// Fills in each site's variable, field and flags about data, and each call's receiver.
void nameData(Plan &P, const WrittenData &Written, llvm::FunctionAnalysisManager &Analyses);

} // namespace mprof

#endif
