// Names a heap block after the variable that first receives it.
#ifndef MEMPROF_PASS_RECEIVERS_H
#define MEMPROF_PASS_RECEIVERS_H

#include "AccessPaths.h"

#include "llvm/IR/InstrTypes.h"

namespace mprof {

class Receivers {
public:
  Receivers(llvm::Function &F, const VariableNames &Names, AccessPaths &Paths);

  // The name for whatever a call allocates: MPROF_RETURNED if this function only hands it on, or
  // empty if there is none.
  std::string nameBlockOf(const llvm::CallBase &Call);

private:
  std::string receiverOf(const llvm::CallBase &Call);
  std::string ownerOf(const llvm::CallBase &Call);

  const VariableNames &Names;
  AccessPaths &Paths;
  llvm::DenseMap<const llvm::Instruction *, unsigned> Order;
  // `this` of each inlined method of a library, by where it was called.
  llvm::DenseMap<const llvm::DILocation *, const llvm::Value *> InlinedObjects;
};

} // namespace mprof

#endif
