// Follows a heap block through one function as clang made it, with every variable in memory.
#ifndef MEMPROF_PASS_DESCRIBE_BLOCKFLOW_H
#define MEMPROF_PASS_DESCRIBE_BLOCKFLOW_H

#include "pass/describe/AccessPaths.h"
#include "pass/describe/Receivers.h"

#include "llvm/IR/Instructions.h"

namespace mprof {

// Whether the first argument is where the callee puts what it allocates.
bool fillsFirstArgument(const llvm::CallBase &Call);

class BlockFlow {
public:
  explicit BlockFlow(llvm::Function &F);

  // What this function does with whatever a call allocates.
  Receiver receiverOf(const llvm::CallBase &Call);

private:
  // A place where the block's address is put.
  struct Home {
    const llvm::Value *Address;
    AccessPath Path;
    bool IsLocal;          // a plain variable of the function
    bool IsInside = false; // it points some way into the block
  };
  struct Journey {
    llvm::SmallVector<Home, 4> Homes; // in the order of the code
    bool IsReturned = false;
  };

  Journey follow(const llvm::Value *Pointer);
  llvm::SmallVector<const llvm::LoadInst *> loadsAfter(const llvm::StoreInst &Store) const;
  Home homeAt(const llvm::Value *Address);
  const llvm::Value *filledArgument(const llvm::CallBase &Call);
  bool isParameter(const llvm::Value *V) const;
  bool isComputedFromParameter(const llvm::Value *V) const;
  bool isOutput(const Home &H) const;
  bool isInResult(const Home &H);
  Receiver keptAt(const Home &H);
  Receiver receiverOfResult(const llvm::CallBase &Call);

  llvm::Function &F;
  VariableNames Names;
  AccessPaths Paths;
  llvm::DenseMap<const llvm::Instruction *, unsigned> Order;
};

} // namespace mprof

#endif
