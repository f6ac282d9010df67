// The assembly for a probe's rare path, which lies behind the section's code. It pushes four words,
// calls the runtime, drops the words and jumps back.
//
// A function's unwind table cannot cover that code, and .cfi directives do not nest. So each rare
// path writes an entry of its own into .eh_frame. It poses as a function that its probe has called.
#ifndef MEMPROF_PASS_X86_RAREPATH_H
#define MEMPROF_PASS_X86_RAREPATH_H

#include "llvm/BinaryFormat/Dwarf.h"

#include <array>
#include <string>

// The labels at which a probe leaves for its rare path, and to which that comes back.
#define SLOW ".Lmprof_slow${:uid}"
#define BACK ".Lmprof_back${:uid}"

namespace mprof::x86 {

struct RarePath {
  // Each is some lines whose last instruction pushes a word. The first defines SLOW.
  std::array<std::string, 4> Pushes;
  std::string Call;

  // With `IsUnwindable`, the file must have had unwindPreamble().
  std::string code(bool IsUnwindable) const;
};

// DWARF's numbers for two registers.
constexpr unsigned StackPointer = 7, ProgramCounter = 16;
constexpr unsigned WordSize = 8;

// `addq $32, %rsp` and a `jmp` of fixed size. The four bytes before the jump's distance occur
// nowhere else in a rare path.
constexpr char RarePathEnding[] = "addq $$32, %rsp\n"
                                  ".Lmprof_5_${:uid}: .byte 0xe9\n"
                                  ".long " BACK "-.-4\n";

constexpr char InUnwindTable[] = ".pushsection .eh_frame,\"a\",@unwind\n";

inline std::string byteList(std::initializer_list<int> Values) {
  std::string Line;
  for (int Value : Values)
    Line += (Line.empty() ? ".byte " : ",") + std::to_string(Value);
  return Line + "\n";
}

// Label 0 is the path's start, 1 to 4 follow the pushes, and 5 is the jump.
inline std::string stepLabel(unsigned Index) {
  return ".Lmprof_" + std::to_string(Index) + "_${:uid}";
}

inline std::string unwindEntry() {
  using namespace llvm::dwarf;
  std::string Entry = InUnwindTable;
  // The size of the rest, the distance back to the preamble, and the code's address and size.
  Entry += ".long 28\n.long .-.Lmprof_unwind\n.long " + stepLabel(0) + "-.\n";
  Entry += ".long " + stepLabel(5) + "-" + stepLabel(0) + "+5\n.byte 0";
  for (unsigned Row = 1; Row <= 5; Row++)
    Entry += "," + stepLabel(Row) + "-" + stepLabel(Row - 1) + "+" +
             std::to_string(DW_CFA_advance_loc) + "," + std::to_string(DW_CFA_def_cfa_offset) +
             "," + std::to_string(Row % 5 * WordSize);
  return Entry + "\n.popsection\n";
}

inline std::string RarePath::code(bool IsUnwindable) const {
  std::string Code = ".subsection 1\n";
  for (unsigned Index = 0; Index < Pushes.size(); Index++)
    Code += stepLabel(Index) + ": " + Pushes[Index];
  Code += stepLabel(Pushes.size()) + ": " + Call + RarePathEnding + ".subsection 0\n";
  return IsUnwindable ? Code + unwindEntry() : Code;
}

// What the unwind entries of all rare paths share. A file may repeat it.
inline std::string unwindPreamble() {
  using namespace llvm::dwarf;
  std::string Code = std::string(".ifndef .Lmprof_unwind\n") + InUnwindTable;
  Code += ".p2align 2\n.Lmprof_unwind: .long .Lmprof_unwind_end-.-4\n.long 0\n";
  // The version, the augmentation, the factors of code and data, and how addresses are given.
  Code += byteList({1, 'z', 'R', 0, 1, 1, ProgramCounter, 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4});
  Code += byteList({DW_CFA_def_cfa, StackPointer, 0});
  // The return address is the target of the closing jump, for which this expression searches.
  constexpr int ExpressionSize = 30, LoopSize = 14, MinusFour = 0x7c;
  Code +=
      byteList({DW_CFA_val_expression, ProgramCounter, ExpressionSize, DW_OP_breg16, MinusFour});
  Code += byteList({DW_OP_plus_uconst, 1, DW_OP_dup, DW_OP_deref_size, 4, DW_OP_const4u, 0x83, 0xc4,
                    0x20, 0xe9, DW_OP_ne, DW_OP_bra, -LoopSize, -1});
  Code += byteList({DW_OP_plus_uconst, 4, DW_OP_dup, DW_OP_deref_size, 4, DW_OP_const1u, 32,
                    DW_OP_shl, DW_OP_const1u, 32, DW_OP_shra, DW_OP_plus, DW_OP_plus_uconst, 4});
  return Code + ".p2align 2, 0\n.Lmprof_unwind_end:\n.popsection\n.endif\n";
}

} // namespace mprof::x86

#endif
