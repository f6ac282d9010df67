// IR has no addresses or sizes, and instrumented code is larger than the real thing. So a forked
// child compiles the module as it stands, with a line number of its own for each IR instruction,
// and reads back where each machine instruction came from. If the back end crashes, only the
// child dies.
#ifndef MEMPROF_PASS_DESCRIBE_COMPILEDCOPY_H
#define MEMPROF_PASS_DESCRIBE_COMPILEDCOPY_H

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace mprof {

struct MachineInstruction {
  uint32_t Function;    // an index into the functions asked for
  uint32_t SourceIndex; // the IR instruction's position in its function, from 1; 0 if unknown
  uint32_t Offset;
  uint16_t Size;
  bool StartsBlock; // follows a branch or a call, or is a branch's target
  bool IsPadding;
  bool FallsThrough; // the next instruction may follow it
  bool IsIndirectJump;
};

// The code is in order of function, then of address. It is empty if the module could not be
// compiled.
std::vector<MachineInstruction>
compileCopy(llvm::Module &M, llvm::ArrayRef<llvm::Function *> Functions, unsigned OptLevel);

} // namespace mprof

#endif
