// The assembly for a probe's rare path. It puts a word in %r10 and an address in %r11, calls the
// runtime and jumps back. Probes keep the thread in %r13, the frame in %r14 and the clock in %r15.
//
// A function's rare paths lie in a section of their own. Its unwind table cannot cover them, and
// .cfi directives do not nest, so they get one entry in .eh_frame that is written by hand. It poses
// as a function that the probe has called, and holds because no rare path moves the stack pointer.
#ifndef MEMPROF_PASS_X86_RAREPATH_H
#define MEMPROF_PASS_X86_RAREPATH_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/MD5.h"

#include <string>

// The labels at which a probe leaves for its rare path, and to which that comes back.
#define SLOW ".Lmprof_slow${:uid}"
#define BACK ".Lmprof_back${:uid}"

namespace mprof::x86 {

class RarePaths {
public:
  explicit RarePaths(const llvm::Function &F)
      : Name("mprof." + llvm::utohexstr(llvm::MD5Hash(F.getName()))),
        IsUnwindable(F.needsUnwindTableEntry()) {}

  // Must come before the function's first rare path.
  std::string begin() const {
    if (!IsUnwindable)
      return "";
    std::string Start = ".L" + Name, End = Start + ".end";
    std::string Code = commonUnwindEntry() + ".ifndef " + Start + "\n";
    Code += inSection(Start + ":\n.subsection 1\n" + End + ":\n") + InUnwindTable;
    // The size of the rest, the distance back to the common entry, the code's address and size, and
    // no instructions.
    Code += ".long 16, .-.Lmprof_unwind, " + Start + "-., " + End + "-" + Start + ", 0\n";
    return Code + ".popsection\n.endif\n";
  }

  // `Code` defines SLOW, and ends with a call through the thread's register.
  std::string path(const std::string &Code) const { return inSection(Code + "jmp " BACK "\n"); }

private:
  static constexpr char InUnwindTable[] = ".pushsection .eh_frame,\"a\",@unwind\n";

  // The ? puts it in the function's comdat, if that has one.
  std::string inSection(const std::string &Code) const {
    return ".pushsection .text." + Name + ",\"ax?\",@progbits\n" + Code + ".popsection\n";
  }

  static std::string byteList(std::initializer_list<int> Values) {
    std::string Line;
    for (int Value : Values)
      Line += (Line.empty() ? ".byte " : ",") + std::to_string(Value);
    return Line + "\n";
  }

  // A file may repeat it.
  static std::string commonUnwindEntry() {
    using namespace llvm::dwarf;
    constexpr int StackPointer = 7, ProgramCounter = 16; // as DWARF numbers them
    std::string Code = std::string(".ifndef .Lmprof_unwind\n") + InUnwindTable;
    Code += ".p2align 2\n.Lmprof_unwind: .long .Lmprof_unwind_end-.-4\n.long 0\n";
    // The version, the augmentation, the factors of code and data, and how addresses are given.
    Code += byteList({1, 'z', 'R', 0, 1, 1, ProgramCounter, 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4});
    Code += byteList({DW_CFA_def_cfa, StackPointer, 0});
    // The return address is the target of the closing jump. This expression searches for the bytes
    // of `callq *N(%r13); jmp`, and then adds the jump's distance.
    constexpr int ExpressionSize = 43, LoopSize = 27, MinusFive = 0x7b;
    Code +=
        byteList({DW_CFA_val_expression, ProgramCounter, ExpressionSize, DW_OP_breg16, MinusFive});
    Code += byteList({DW_OP_plus_uconst, 1, DW_OP_dup, DW_OP_deref});
    Code += byteList({DW_OP_const8u, 0xff, 0xff, 0xff, 0, 0xff, 0, 0, 0, DW_OP_and});
    Code += byteList({DW_OP_const8u, 0x41, 0xff, 0x55, 0, 0xe9, 0, 0, 0, DW_OP_ne});
    Code += byteList({DW_OP_bra, -LoopSize, -1});
    Code += byteList({DW_OP_plus_uconst, 5, DW_OP_dup, DW_OP_deref_size, 4, DW_OP_const1u, 32,
                      DW_OP_shl, DW_OP_const1u, 32, DW_OP_shra, DW_OP_plus, DW_OP_plus_uconst, 4});
    return Code + ".p2align 2, 0\n.Lmprof_unwind_end:\n.popsection\n.endif\n";
  }

  std::string Name;
  bool IsUnwindable;
};

} // namespace mprof::x86

#endif
