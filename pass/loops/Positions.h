// Optimisation copies, moves and inlines instructions, but leaves most of them their position in
// the source. So positions are what joins the optimised code to the code as it was written.
#ifndef MEMPROF_PASS_LOOPS_POSITIONS_H
#define MEMPROF_PASS_LOOPS_POSITIONS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instruction.h"

namespace mprof {

// A position in a function, then that of each call by which it was inlined.
using PositionChain = llvm::SmallVector<const llvm::DILocation *, 8>;

// The chain of a position, up to the function that was inlined at `Context`; by default, all of it.
PositionChain chainOf(const llvm::DILocation *At, const llvm::DILocation *Context = nullptr);

// Stands for a chain. It is the same in every copy of a function and of a module.
using PositionKey = uint64_t;

// What an instruction does. One position often has several, as `p[i]` may load p and its element.
enum class Action { Any, Load, PointerLoad, Store, Call };

inline Action actionOf(const llvm::Instruction &Access, bool IsStore) {
  bool LoadsPointer = Access.getType()->isPtrOrPtrVectorTy();
  return IsStore ? Action::Store : LoadsPointer ? Action::PointerLoad : Action::Load;
}

class PositionKeys {
public:
  PositionKey of(llvm::ArrayRef<const llvm::DILocation *> Chain, Action Done = Action::Any);
  PositionKey ofScope(const llvm::DILocalScope *Scope);

private:
  llvm::DenseMap<const llvm::DILocalScope *, PositionKey> OfScope;
};

// A line and a column, which compare in the order of the text.
using TextPoint = std::pair<unsigned, unsigned>;

inline TextPoint pointOf(const llvm::DILocation *At) {
  return At ? TextPoint(At->getLine(), At->getColumn()) : TextPoint();
}

} // namespace mprof

#endif
