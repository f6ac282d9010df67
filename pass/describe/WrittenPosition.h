// A position in the source that stays the same when its function is inlined or cloned.
#ifndef MEMPROF_PASS_DESCRIBE_WRITTENPOSITION_H
#define MEMPROF_PASS_DESCRIBE_WRITTENPOSITION_H

#include "llvm/IR/DebugInfoMetadata.h"

namespace mprof {

// A function's symbol, a line and a column. All that one macro expands to shares it.
using WrittenPosition = std::tuple<llvm::StringRef, unsigned, unsigned>;

inline llvm::StringRef symbolOfScope(const llvm::DILocation &At) {
  const llvm::DISubprogram *Source = At.getScope()->getSubprogram();
  return Source->getLinkageName().empty() ? Source->getName() : Source->getLinkageName();
}

inline WrittenPosition writtenPositionOf(const llvm::DILocation &At) {
  return {symbolOfScope(At), At.getLine(), At.getColumn()};
}

} // namespace mprof

#endif
