// What an instrumented module carries beside its code: the static tables, the loader, and the
// constructor that hands both to the runtime.
#ifndef MEMPROF_PASS_REWRITE_LINKAGE_H
#define MEMPROF_PASS_REWRITE_LINKAGE_H

#include "pass/plan/Plan.h"

#include "llvm/IR/Module.h"

namespace mprof {

// Marks a function that needs no more attention, so that LTO cannot instrument it twice.
constexpr llvm::StringLiteral DoneAttribute = "mprof-done";

// Adds the loader if the module lacks it, and returns its struct mprof_link.
llvm::Constant *requireLink(llvm::Module &M);

class ModuleTables {
public:
  explicit ModuleTables(llvm::Module &M);

  // Returns the function's struct mprof_function.
  llvm::Constant *addFunction(const Plan &P);
  // Completes `Description` with the strings and the longest function.
  void finish(mprof_module Description, const StringTable &Strings);

private:
  void reserveIdleFrame();
  void addConstructor();

  llvm::Module &M;
  llvm::GlobalVariable *Descriptor;
  uint64_t LargestFrame = 0;
  uint32_t LongestFunction = 0;
};

} // namespace mprof

#endif
