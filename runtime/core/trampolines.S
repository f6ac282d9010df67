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
.macro call_hook name
  save
  leaq RECORD(%rsp), %rsi
  call \name\()_hook
  restore
  load_thread
  end_hook
.endm

.macro hook name
function \name\()_trampoline
  begin_hook
  call_hook \name
end \name\()_trampoline
.endm

.text
hook access
hook site
hook block
hook trips
hook streams
hook release

/* After begin_hook, with %rax and %rcx pushed too. */
#define WORDS 32

.macro copy_word offset
  movq WORDS + \offset(%rsp), %rcx
  movq %rcx, \offset(%rax)
.endm

/* Ends a hook that has filled the record at %rax. */
.macro end_record
  addq $32, %rax
  movq %rax, THREAD_QUEUE_NEXT(%rdi)
  cmpq THREAD_QUEUE_END(%rdi), %rax
  popq %rcx
  popq %rax
  jae overflowing
  end_hook
.endm

/* The access hook when analyses want every access: it only appends to the queue. */
function record_trampoline
  begin_hook
  pushq %rax
  pushq %rcx
  movq THREAD_QUEUE_NEXT(%rdi), %rax
  .irp offset, 0, 8, 16, 24
  copy_word \offset
  .endr
  end_record
end record_trampoline

/* The block hook when they want the tree. So does this, if the gate is GATE_RECORDED. */
function record_block_trampoline
  begin_hook
  pushq %rax
  pushq %rcx
  movq WORDS + 8(%rsp), %rcx
  movq WORDS(%rsp), %rax
  leaq (%rcx, %rcx, 2), %rcx
  testb $1 << (GATE_RECORDED_BIT % 8), BLOCK_CELL_KEPT + GATE_RECORDED_BIT / 8(%rax, %rcx, 8)
  jz 1f
  movq WORDS + 16(%rsp), %rcx
  cmpq THREAD_DEADLINE(%rdi), %rcx
  jae 1f
  movq THREAD_QUEUE_NEXT(%rdi), %rax
  movq %rcx, 16(%rax)
  copy_word 0
  movq WORDS + 8(%rsp), %rcx
  btsq $RECORD_BLOCK_BIT, %rcx
  movq %rcx, 8(%rax)
  leaq WORDS(%rsp), %rcx
  movq %rcx, 24(%rax)
  end_record
1:
  popq %rcx
  popq %rax
  call_hook block
end record_block_trampoline

function overflowing
  save
  call queue_overflow
  restore
  load_thread
  end_hook
end overflowing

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

/* thread_finish_leaving, for a quick hook. */
function leave_trampoline
  pushq %rdi
  load_thread
  jmp leaving
end leave_trampoline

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
