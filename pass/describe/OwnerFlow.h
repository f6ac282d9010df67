// Finds the variable that owns a heap block, in a language that moves its containers by value, as
// Rust does. It follows a call's result through the temporaries of one function as its compiler
// made it, up to the first variable, and from there only to see whether it is returned.
#ifndef MEMPROF_PASS_DESCRIBE_OWNERFLOW_H
#define MEMPROF_PASS_DESCRIBE_OWNERFLOW_H

#include "pass/describe/AccessPaths.h"
#include "pass/describe/Receivers.h"

#include "llvm/IR/Instructions.h"

namespace mprof {

class OwnerFlow {
public:
  explicit OwnerFlow(llvm::Function &F);

  // What becomes of whatever a call allocates. The compiler may have inlined some functions
  // already, so the result's `At` says of which one that is true; it is null if of none.
  Receiver receiverOf(const llvm::CallBase &Call);

private:
  // Where the owner lies: in a value, or in the memory at an address.
  struct Holder {
    const llvm::Value *In;
    bool IsMemory;
    int64_t Start;
    uint64_t Size;
    bool IsLibrarys; // it is a container of the library's, and no struct of the user's around one
    bool IsNamed;    // a variable has had it on the way here
  };

  void add(Holder New);
  void addOutputOf(const llvm::CallBase &Call);
  void addMemory(const llvm::Value *Address, Holder Moved);
  bool isCollection(const llvm::Value *Address);
  const llvm::Value *containerFilledBy(const llvm::CallBase &Call);
  void name(Holder &Held);
  void noteReturn(const Holder &Held);
  void followValue(const Holder &Held);
  void followMemory(const Holder &Held, const llvm::Value *Address, int64_t Offset);

  llvm::Function &F;
  const llvm::DataLayout &Layout;
  VariableNames Names;
  AccessPaths Paths;

  // Of the call at hand.
  const llvm::DILocation *Position = nullptr;
  llvm::SmallVector<Holder, 16> Holders;
  Receiver Found;
};

} // namespace mprof

#endif
