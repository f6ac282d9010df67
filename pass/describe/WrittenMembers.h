// The struct whose member each access names, as it was written. After a cast, as in
// `((struct Job *)head)->config`, no variable has that type, and optimised code keeps no trace of
// it.
#ifndef MEMPROF_PASS_DESCRIBE_WRITTENMEMBERS_H
#define MEMPROF_PASS_DESCRIBE_WRITTENMEMBERS_H

#include "pass/describe/AccessPaths.h"
#include "pass/describe/WrittenPosition.h"

namespace mprof {

class WrittenMembers {
public:
  // For a module as clang made it.
  void note(const llvm::Module &M);
  // Gives a path the struct that its access named, unless its own type has that within it.
  void correct(AccessPath &Path, const llvm::Instruction &Access) const;

private:
  // The type is null if the accesses at a position, as in a macro, do not agree on one.
  using Named = std::pair<const llvm::DIType *, int64_t>;
  llvm::DenseMap<WrittenPosition, Named> Accesses[2]; // loads, then stores
};

} // namespace mprof

#endif
