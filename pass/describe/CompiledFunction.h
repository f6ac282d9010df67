// A function's machine code, as it is without instrumentation. A stretch is machine code that runs
// whole: a machine block, cut after each call and each branch.
#ifndef MEMPROF_PASS_DESCRIBE_COMPILEDFUNCTION_H
#define MEMPROF_PASS_DESCRIBE_COMPILEDFUNCTION_H

#include <cstdint>
#include <vector>

namespace mprof {

// An IR instruction's position in its function, from 1; 0 if it is unknown.
using SourceIndex = uint32_t;

struct MachineInstruction {
  enum Role : uint8_t { Other, Store, Branch, Return, DirectCall, IndirectCall, Padding };

  uint32_t Stretch;
  SourceIndex Source;
  uint32_t Offset;
  uint8_t Size;
  Role Does;
  bool Reads, Writes;
};

struct Stretch {
  SourceIndex Origin; // the start of the IR block that the back end made its machine block for
  bool IsLandingPad;
};

struct StretchEdge {
  uint32_t From, To;
  float Probability; // the compiler's guess
  bool IsIndirect;
};

struct CompiledFunction {
  struct Sizes {
    uint32_t Code, Alignment;
    uint32_t Frame; // saved registers, spills, and what its calls push; not its variables
  } Size = {};
  std::vector<MachineInstruction> Code; // in order of address
  std::vector<Stretch> Stretches;       // likewise
  std::vector<StretchEdge> Edges;
};

} // namespace mprof

#endif
