// What becomes of the memory that a call may allocate, in the function as it was written.
//
// A block passes through many functions on its way from the allocator. A wrapper hands it on, and
// its variables say nothing about the data, so the name comes from the first function that keeps
// it. That is decided before anything is inlined, and is found again by the call's position.
#ifndef MEMPROF_PASS_DESCRIBE_RECEIVERS_H
#define MEMPROF_PASS_DESCRIBE_RECEIVERS_H

#include "pass/describe/WrittenPosition.h"
#include "pass/plan/Plan.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/InstrTypes.h"

#include <optional>
#include <string>

namespace mprof {

// See struct mprof_receiver.
struct Receiver {
  mprof_receiver_role Role = MPROF_RECEIVER_KEEPS;
  std::string Name;
  uint32_t Storage = MPROF_STORAGE_TYPED;
  const llvm::DILocation *At = nullptr;
};

mprof_receiver rowOf(const Receiver &Found, const Call &Of, Plan &P);

class WrittenReceivers {
public:
  // For a module as clang made it.
  void note(llvm::Module &M);

  // For one call, which has a position.
  void add(const llvm::CallBase &Call, Receiver Does);

  // The receivers of a call and of the calls that it was inlined at, as one. Where the written code
  // shows none, or the position is lost, `Optimised` is asked about that one of the calls.
  Receiver find(const llvm::CallBase &Call,
                llvm::function_ref<Receiver(const llvm::DILocation *)> Optimised) const;

private:
  struct Noted {
    std::string Callee;
    Receiver Does;
  };

  void noteOwners(llvm::Function &F);
  std::optional<Receiver> findOne(const llvm::DILocation &At, llvm::StringRef Callee) const;

  llvm::DenseMap<WrittenPosition, llvm::SmallVector<Noted, 1>> Calls;
};

} // namespace mprof

#endif
