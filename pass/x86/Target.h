// Facts about x86-64 Linux that the rest of the pass asks for.
#ifndef MEMPROF_PASS_X86_TARGET_H
#define MEMPROF_PASS_X86_TARGET_H

#include "memprof/contract.h"
#include "pass/support/Compat.h"

#include "llvm-c/Target.h"

namespace mprof::x86 {

constexpr llvm::StringLiteral TargetName = "x86-64 Linux";
constexpr llvm::StringLiteral BaselineProcessor = "x86-64";
// Probes reach their data relative to the program counter. In any code model this section is near
// the code, whereas gigabytes of the program's zeroed arrays may come before our own.
constexpr llvm::StringLiteral NearSection = ".data.mprof";
constexpr unsigned VaListSize = 24;
constexpr uint16_t UsualInstructionSize = 4;

inline bool isSupported(const llvm::Triple &Target) {
  return Target.getArch() == llvm::Triple::x86_64 && Target.isOSLinux() && !Target.isX32();
}

// The flags of a site whose pointer is an offset into a segment.
inline uint32_t segmentFlags(const llvm::Value &Pointer) {
  constexpr unsigned GsAddressSpace = 256, FsAddressSpace = 257;
  unsigned Space = Pointer.getType()->getScalarType()->getPointerAddressSpace();
  return (Space == GsAddressSpace ? MPROF_SITE_GS : 0) |
         (Space == FsAddressSpace ? MPROF_SITE_FS : 0);
}

// Clang has no use for the disassembler, and so has not registered it.
inline void registerDisassembler() { LLVMInitializeX86Disassembler(); }

// Probes are inline assembly, which Fortran does not have, so flang has registered no parser.
inline void registerAssemblyParser() { LLVMInitializeX86AsmParser(); }

// Whether the machine instruction with this name only aligns what follows it.
inline bool isPadding(llvm::StringRef Opcode) { return hasPrefix(Opcode, "NOOP"); }

} // namespace mprof::x86

#endif
