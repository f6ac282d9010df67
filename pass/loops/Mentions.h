// Where the text of a function reads and writes each local variable. Once variables are in
// registers, `*alias += x` looks like `total += x`, and `t = 0` has left no instruction.
#ifndef MEMPROF_PASS_LOOPS_MENTIONS_H
#define MEMPROF_PASS_LOOPS_MENTIONS_H

#include "pass/loops/Positions.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Function.h"

namespace mprof {

struct Mention {
  enum Kind {
    Use,
    Assignment,
    Alias, // its address is kept in a pointer, a reference or a closure
  } How;
  TextPoint At;
};

using Mentions = llvm::MapVector<const llvm::DILocalVariable *, llvm::SmallVector<Mention, 4>>;

// The function's variables must still be in memory.
Mentions findMentions(llvm::Function &F);

} // namespace mprof

#endif
