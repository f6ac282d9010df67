/* Neither function has a frame: the child of a vfork or a clone may return on another stack. */
#include <cet.h>

.macro begin_system_call name
  .globl \name
  .hidden \name
  .type \name, @function
\name:
  .cfi_startproc
  movq %rdi, %rax
  movq %rsi, %rdi
  movq %rdx, %rsi
  movq %rcx, %rdx
  movq %r8, %r10
  movq %r9, %r8
  movq 8(%rsp), %r9
  syscall
.endm

.text
begin_system_call system_call
  ret
  .cfi_endproc
.size system_call, . - system_call

begin_system_call system_call_with_errno
  cmpq $-4095, %rax
  jae 1f
  ret
1:
  negq %rax
  pushq %rax
  .cfi_adjust_cfa_offset 8
  call __errno_location@PLT
  popq %rcx
  .cfi_adjust_cfa_offset -8
  movl %ecx, (%rax)
  movq $-1, %rax
  ret
  .cfi_endproc
.size system_call_with_errno, . - system_call_with_errno

/* Debuggers and unwinders know a signal frame by exactly these instructions. */
  nop
.globl return_from_signal
.hidden return_from_signal
.type return_from_signal, @function
return_from_signal:
  movq $15, %rax
  syscall
.size return_from_signal, . - return_from_signal

.section .note.GNU-stack, "", @progbits
