// What the reader of compiled code needs to know of x86-64.
#ifndef MEMPROF_PASS_X86_MACHINEFACTS_H
#define MEMPROF_PASS_X86_MACHINEFACTS_H

#include "pass/support/Compat.h"

#include "llvm/MC/MCInstrDesc.h"

namespace mprof::x86 {

constexpr unsigned StackAlignment = 16, PageSize = 4096;

// Whether a machine instruction reads memory, and whether it writes it. To LLVM, fences and hints
// do both, and calls and returns neither.
inline std::pair<bool, bool> accessesOf(llvm::StringRef Opcode, const llvm::MCInstrDesc &Facts) {
  bool HasAddress = llvm::any_of(Facts.operands(), [](const llvm::MCOperandInfo &Operand) {
    return Operand.OperandType == llvm::MCOI::OPERAND_MEMORY;
  });
  if (hasPrefix(Opcode, "PREFETCH") || hasPrefix(Opcode, "CLFLUSH") || hasPrefix(Opcode, "CLWB"))
    return {false, false};
  if (hasPrefix(Opcode, "RET") || hasPrefix(Opcode, "LEAVE") || hasPrefix(Opcode, "POP64"))
    return {true, HasAddress};
  if (hasPrefix(Opcode, "CALL") || hasPrefix(Opcode, "PUSH"))
    return {HasAddress, true};
  return {HasAddress && Facts.mayLoad(), HasAddress && Facts.mayStore()};
}

} // namespace mprof::x86

#endif
