/* long syscall(long number, ...), for the runtime alone. ISO C leaves the name to programs, and the
 * dynamic loader would prefer theirs to the C library's. */
.text
.globl syscall
.hidden syscall
.type syscall, @function
syscall:
  .cfi_startproc
  movq %rdi, %rax
  movq %rsi, %rdi
  movq %rdx, %rsi
  movq %rcx, %rdx
  movq %r8, %r10
  movq %r9, %r8
  movq 8(%rsp), %r9
  syscall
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
.size syscall, . - syscall

.section .note.GNU-stack, "", @progbits
