// Finds what receives a heap block in optimised code, where the written code does not show it: the
// block may reach a variable only through temporaries, or through calls that are now inlined.
#ifndef MEMPROF_PASS_DESCRIBE_HEAPBLOCKNAMES_H
#define MEMPROF_PASS_DESCRIBE_HEAPBLOCKNAMES_H

#include "pass/describe/AccessPaths.h"
#include "pass/describe/Receivers.h"

#include "llvm/IR/InstrTypes.h"

namespace mprof {

class HeapBlockNamer {
public:
  HeapBlockNamer(llvm::Function &F, const VariableNames &Names, AccessPaths &Paths);

  // `At` is the call's position, one that it was inlined at, or null. The variables of the
  // functions inlined there are passed over.
  Receiver receiverOf(const llvm::CallBase &Call, const llvm::DILocation *At);

private:
  Receiver variableHolding(const llvm::CallBase &Call, const llvm::DILocation *At);
  std::string containerOwning(const llvm::CallBase &Call);

  const VariableNames &Names;
  AccessPaths &Paths;
  llvm::DenseMap<const llvm::Instruction *, unsigned> Order;
  // `this` of each inlined method of a library, by where it was called.
  llvm::DenseMap<const llvm::DILocation *, const llvm::Value *> InlinedObjects;
};

} // namespace mprof

#endif
