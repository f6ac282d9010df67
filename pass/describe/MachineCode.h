// Shares a function's machine instructions out among its blocks and source positions.
#ifndef MEMPROF_PASS_DESCRIBE_MACHINECODE_H
#define MEMPROF_PASS_DESCRIBE_MACHINECODE_H

#include "pass/describe/CompiledFunction.h"
#include "pass/plan/Plan.h"

namespace mprof {

struct MeasuredCode {
  uint32_t Size; // of all the functions, laid end to end
  bool IsExact;  // or else estimated
};

class CodeMeasurer {
public:
  // Compiles a copy of the functions. Instructions may be added to them afterwards, but not erased.
  CodeMeasurer(llvm::Module &M, llvm::ArrayRef<llvm::Function *> Functions, unsigned OptLevel);

  // Parts the conditions of a branch in the IR, wherever the back end did in the copy.
  void splitShortCircuits() const;

  // Fills in the instructions, spans, shares and sizes of their plans. The source view has no
  // frames: spills and calls are the compiler's doing.
  MeasuredCode divide(llvm::MutableArrayRef<Plan> Plans, bool IsSourceView) const;

private:
  std::vector<CompiledFunction> Compiled;
  std::vector<std::vector<const llvm::Instruction *>> Originals; // of each, as it was compiled
};

} // namespace mprof

#endif
