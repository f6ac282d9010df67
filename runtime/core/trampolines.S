/* The ways into the runtime. A probe expects every register to survive, so each hook saves those
 * that C may change, marks the thread busy, and calls lean code with the probe's four words as a
 * struct record. */
#include "runtime/core/offsets.h"

.macro function name
  .p2align 4
  .globl \name
  .hidden \name
  .type \name, @function
\name:
  .cfi_startproc
  /* The probe's rare path has no unwind table, so a backtrace ends here. */
  .cfi_undefined %rip
.endm

.macro end name
  .cfi_endproc
  .size \name, . - \name
.endm

.macro load_thread
  movq current_thread@gottpoff(%rip), %rdi
  movq %fs:(%rdi), %rdi
.endm

/* All but %rdi, which is already saved. */
.macro save
  .irp register, rax, rcx, rdx, rsi, r8, r9, r10, r11
  pushq %\register
  .endr
.endm

.macro restore
  .irp register, r11, r10, r9, r8, rsi, rdx, rcx, rax
  popq %\register
  .endr
.endm

/* Where the probe's words are, after %rdi and `save`. */
#define RECORD 80

.macro begin_hook
  pushq %rdi
  load_thread
  cmpl $0, THREAD_BUSY(%rdi)
  jne dropped
  movl $1, THREAD_BUSY(%rdi)
.endm

.macro end_hook
  subl $1, THREAD_BUSY(%rdi)
  jnz leaving
  popq %rdi
  ret
.endm

/* Lean code aligns the stack for itself, if it needs to. */
.macro hook name
function \name\()_trampoline
  begin_hook
  save
  leaq RECORD(%rsp), %rsi
  call \name\()_hook
  restore
  load_thread
  end_hook
end \name\()_trampoline
.endm

.text
hook access
hook site
hook block
hook trips
hook streams
hook release

/* The access hook when analyses want every access: it only appends to the queue. */
function record_trampoline
  begin_hook
  pushq %rax
  pushq %rcx
  movq THREAD_QUEUE_NEXT(%rdi), %rax
  .irp offset, 0, 8, 16, 24
  movq 32 + \offset(%rsp), %rcx
  movq %rcx, \offset(%rax)
  .endr
  addq $32, %rax
  movq %rax, THREAD_QUEUE_NEXT(%rdi)
  cmpq THREAD_QUEUE_END(%rdi), %rax
  popq %rcx
  popq %rax
  jae 2f
1:
  end_hook
2:
  save
  call queue_overflow
  restore
  load_thread
  jmp 1b
end record_trampoline

function ignore_trampoline
  ret
end ignore_trampoline

function enter_trampoline
  pushq %rdi
  save
  leaq RECORD(%rsp), %rdi
  call enter_hook
  testb %al, %al
  restore
  popq %rdi
  jz 1f
  ret
1:
  pushq 24(%rsp)
  xchgq %rax, (%rsp)
  movq LINK_ENTER_IDLE(%rax), %rax
  xchgq %rax, (%rsp)
  ret /* to the link's enter_idle, which returns to the probe */
end enter_trampoline

function dropped
  save
  call hook_dropped
  restore
  popq %rdi
  ret
end dropped

function leaving
  save
  call thread_finish_leaving
  restore
  popq %rdi
  ret
end leaving

/* void run_isolated(struct thread *, void *argument, task_function *, char *stack)
 *
 * Calls a function on another stack, or on this one if that is NULL, with the program's x87, SSE,
 * AVX and AVX-512 state put aside and floating-point exceptions masked. */
#define SAVED_COMPONENTS 0xe7
#define SAVE_AREA_SIZE 2688
#define SAVE_HEADER 512
function run_isolated
  pushq %rbp
  movq %rsp, %rbp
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
  leave
  ret
1:
  fxsave64 (%rsp)
  ldmxcsr default_mxcsr(%rip)
  call *%r8
  fxrstor64 (%rsp)
  leave
  ret
end run_isolated

.section .rodata
.p2align 2
default_mxcsr:
  .long 0x1f80

.section .note.GNU-stack, "", @progbits
