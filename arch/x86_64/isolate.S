/* run_isolated of registers.h, which puts aside the x87, SSE, AVX and AVX-512 state. */
#include "arch/x86_64/function.inc"

#define SAVED_COMPONENTS 0xe7
#define SAVE_AREA_SIZE 2688
#define SAVE_HEADER 512

.text
function run_isolated
  push_word %rbp
  .cfi_offset %rbp, -16
  movq %rsp, %rbp
  .cfi_def_cfa_register %rbp
  movq %rdx, %r8
  testq %rcx, %rcx
  cmovzq %rsp, %rcx
  subq $SAVE_AREA_SIZE, %rcx
  andq $-64, %rcx
  movq %rcx, %rsp
  cmpb $0, has_avx(%rip)
  je 1f

  .irp offset, 0, 8, 16, 24, 32, 40, 48, 56
  movq $0, SAVE_HEADER + \offset(%rsp)
  .endr
  movl $SAVED_COMPONENTS, %eax
  xorl %edx, %edx
  xsave64 (%rsp)
  vzeroupper
  ldmxcsr default_mxcsr(%rip)
  call *%r8
  movl $SAVED_COMPONENTS, %eax
  xorl %edx, %edx
  xrstor64 (%rsp)
  jmp 2f
1:
  fxsave64 (%rsp)
  ldmxcsr default_mxcsr(%rip)
  call *%r8
  fxrstor64 (%rsp)
2:
  leave
  .cfi_def_cfa %rsp, 8
  .cfi_restore %rbp
  ret
end run_isolated

.section .rodata
.p2align 2
default_mxcsr:
  .long 0x1f80

.section .note.GNU-stack, "", @progbits
