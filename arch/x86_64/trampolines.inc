/* Macros that define the ways into the runtime. A probe expects every register to survive, so a
 * trampoline saves those that C may change, marks the thread busy, and calls hook-safe code with the
 * thread and the probe's four words.
 *
 * Whoever includes this defines CURRENT_THREAD, the thread-local pointer to the thread, and the
 * offsets that are used here in capitals. */
#include "arch/x86_64/function.inc"

.macro load_thread
  movq CURRENT_THREAD@gottpoff(%rip), %rdi
  movq %fs:(%rdi), %rdi
.endm

/* All but %rdi, which is already saved. */
.macro save
  .irp register, rax, rcx, rdx, rsi, r8, r9, r10, r11
  push_word %\register
  .endr
.endm

.macro restore
  .irp register, r11, r10, r9, r8, rsi, rdx, rcx, rax
  pop_word %\register
  .endr
.endm

/* Where the probe's words are, after %rdi and `save`. */
#define RECORD 80

.macro begin_hook
  push_word %rdi
  load_thread
  cmpl $0, THREAD_BUSY(%rdi)
  jne dropped
  movl $1, THREAD_BUSY(%rdi)
.endm

.macro end_hook
  subl $1, THREAD_BUSY(%rdi)
  jnz leaving
  pop_word %rdi
  ret
.endm

/* Hook-safe code aligns the stack for itself, if it needs to. */
.macro call_hook name
  save
  leaq RECORD(%rsp), %rsi
  call \name
  restore
  load_thread
  end_hook
.endm

.macro call_saving_registers name
  save
  call \name
  restore
.endm

/* NAME_with is for CALL_TRAMPOLINE_WITH, and finds the probe's words at %rax. */
.macro hook_trampoline name, hook
function \name
  begin_hook
  call_hook \hook
end \name

function \name\()_with
  .irp offset, 24, 16, 8, 0
  push_word \offset(%rax)
  .endr
  call \name
  addq $32, %rsp
  .cfi_adjust_cfa_offset -32
  ret
end \name\()_with
.endm

.macro empty_trampoline name
function \name
  ret
end \name
.endm

/* After begin_hook, with %rax and %rcx pushed too. */
#define WORDS 32

.macro copy_word offset
  movq WORDS + \offset(%rsp), %rcx
  movq %rcx, \offset(%rax)
.endm

/* Ends a hook that has filled the record at %rax. On x86 every store is a release. */
.macro end_record
  addq $32, %rax
  movq %rax, THREAD_QUEUE_NEXT(%rdi)
  cmpq THREAD_QUEUE_END(%rdi), %rax
  pop_word %rcx
  pop_word %rax
  jae overflowing
  end_hook
.endm

/* Only appends the probe's words to the thread's queue. */
.macro recording_trampoline name
function \name
  begin_hook
  push_word %rax
  push_word %rcx
  movq THREAD_QUEUE_NEXT(%rdi), %rax
  .irp offset, 0, 8, 16, 24
  copy_word \offset
  .endr
  end_record
end \name
.endm

/* Appends a block's record if its gate is GATE_RECORDED and no deadline has come, and otherwise
 * calls the hook. */
.macro block_recording_trampoline name, hook
function \name
  begin_hook
  push_word %rax
  push_word %rcx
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
  .cfi_remember_state
  end_record
1:
  .cfi_restore_state
  pop_word %rcx
  pop_word %rax
  call_hook \hook
end \name
.endm

/* The hook gets only the probe's words. If it returns false, the link's enter_idle takes over. */
.macro entry_trampoline name, hook
function \name
  push_word %rdi
  save
  leaq RECORD(%rsp), %rdi
  call \hook
  testb %al, %al
  restore
  pop_word %rdi
  jz 1f
  ret
1:
  /* No register is free, but signal handlers spare the words just below the stack pointer. */
  movq %rax, -8(%rsp)
  movq 24(%rsp), %rax
  movq LINK_ENTER_IDLE(%rax), %rax
  movq %rax, -16(%rsp)
  movq -8(%rsp), %rax
  jmp *-16(%rsp)
end \name
.endm

/* Does what a thread had put off, for a hook that is written in C. */
.macro leaving_trampoline name
function \name
  push_word %rdi
  load_thread
  jmp leaving
end \name
.endm

/* Where trampolines go if the thread was busy, its queue is full, or it has put something off.
 * Each has pushed %rdi. */
.macro trampoline_exits if_busy, if_full, if_pending
function dropped
  .cfi_adjust_cfa_offset 8
  call_saving_registers \if_busy
  pop_word %rdi
  ret
end dropped

function overflowing
  .cfi_adjust_cfa_offset 8
  call_saving_registers \if_full
  load_thread
  end_hook
end overflowing

function leaving
  .cfi_adjust_cfa_offset 8
  call_saving_registers \if_pending
  pop_word %rdi
  ret
end leaving
.endm
