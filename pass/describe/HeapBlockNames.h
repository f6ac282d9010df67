// Names a heap block after the variable that first receives it.
#ifndef MEMPROF_PASS_DESCRIBE_HEAPBLOCKNAMES_H
#define MEMPROF_PASS_DESCRIBE_HEAPBLOCKNAMES_H

#include "pass/describe/AccessPaths.h"

#include "llvm/IR/InstrTypes.h"

namespace mprof {

class HeapBlockNamer {
public:
  HeapBlockNamer(llvm::Function &F, const VariableNames &Names, AccessPaths &Paths);

  // The name for whatever a call allocates: MPROF_RETURNED if this function only hands it on, or
  // empty if there is none.
  std::string nameBlockOf(const llvm::CallBase &Call);

private:
  std::string variableHolding(const llvm::CallBase &Call);
  std::string containerOwning(const llvm::CallBase &Call);

  const VariableNames &Names;
  AccessPaths &Paths;
  llvm::DenseMap<const llvm::Instruction *, unsigned> Order;
  // `this` of each inlined method of a library, by where it was called.
  llvm::DenseMap<const llvm::DILocation *, const llvm::Value *> InlinedObjects;
};

} // namespace mprof

#endif
