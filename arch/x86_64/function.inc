/* Brackets for a function in assembly, and moves of the stack pointer that unwinders can follow. */
#include <cet.h>

.macro function name
  .p2align 4
  .globl \name
  .hidden \name
  .type \name, @function
\name:
  .cfi_startproc
  _CET_ENDBR
.endm

.macro end name
  .cfi_endproc
  .size \name, . - \name
.endm

.macro push_word operand:vararg
  pushq \operand
  .cfi_adjust_cfa_offset 8
.endm

.macro pop_word operand
  popq \operand
  .cfi_adjust_cfa_offset -8
.endm
