// The steps of the pass, in the order in which they run. Each has a file of its own.
#ifndef MEMPROF_PASS_STEPS_H
#define MEMPROF_PASS_STEPS_H

#include "Plan.h"

namespace mprof {

// Exclusions.cpp: the functions that the user asked to leave out.
std::vector<llvm::Function *> findExcluded(llvm::Module &M);

// SourceView.cpp: puts scalars in registers and inlines trivial accessors, leaving loops as they
// were written.
void prepareSourceView(llvm::ArrayRef<llvm::Function *> Functions,
                       llvm::FunctionAnalysisManager &Analyses);
// Whether the optimiser has yet to move any of the function's code.
bool isAsWritten(const llvm::Function &F);

// Choose.cpp: finds blocks, sites, calls and loops. Changes the code only to add preheaders.
void choose(Plan &P, llvm::FunctionAnalysisManager &Analyses);

// Births.cpp, for choose: where the lifetime of each stack variable starts. Each is hooked just
// before its instruction, which the variable must dominate.
struct Birth {
  llvm::Instruction *At;
  llvm::Value *Variable; // an alloca, or a byval argument
};
std::vector<Birth> findBirths(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

// Library.cpp, for choose: a call's row of library.def, or MPROF_NONE, and when to hook it.
struct LibraryCall {
  uint32_t Row = MPROF_NONE;
  bool Before = false, After = false;
};
LibraryCall findLibraryCall(const llvm::CallBase &Call);
bool touchesNoMemory(const llvm::CallBase &Call);
bool writesNoMemory(const llvm::CallBase &Call);

// DataNames.cpp: fills in each site's variable, field and MPROF_SITE_CHASES.
void nameData(Plan &P, llvm::FunctionAnalysisManager &Analyses);

// Globals.cpp: the module's `globals`.
std::string listGlobals(const llvm::Module &M);

// LoopFacts.cpp: fills in each loop's flags and scalars, and each site's reduction.
void describeLoops(Plan &P, llvm::FunctionAnalysisManager &Analyses, bool SourceView);

// MachineCode.cpp: fills in instructions, spans and shares. False if they are only estimates.
bool measureCode(llvm::Module &M, llvm::MutableArrayRef<Plan> Plans, unsigned OptLevel);

// Rewrite.cpp: inserts the probes, given the function's struct mprof_function and the mprof_link.
void rewrite(Plan &P, llvm::Constant *Descriptor, llvm::Constant *Link, bool Shortcuts,
             llvm::FunctionAnalysisManager &Analyses);

// Redirects.cpp: sends the calls in redirects.def to the runtime, when it is attached. `Link` is
// the struct mprof_link. Covers excluded functions too.
void redirectCalls(llvm::Module &M, llvm::Constant *Link);

} // namespace mprof

#endif
