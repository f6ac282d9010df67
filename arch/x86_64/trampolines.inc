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

.macro hook_trampoline name, hook
function \name
  begin_hook
  call_hook \hook
end \name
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
  popq %rcx
  popq %rax
  jae overflowing
  end_hook
.endm

/* Only appends the probe's words to the thread's queue. */
.macro recording_trampoline name
function \name
  begin_hook
  pushq %rax
  pushq %rcx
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
  call_hook \hook
end \name
.endm

/* The hook gets only the probe's words. If it returns false, the link's enter_idle takes over. */
.macro entry_trampoline name, hook
function \name
  pushq %rdi
  save
  leaq RECORD(%rsp), %rdi
  call \hook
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
  ret /* to enter_idle, which returns to the probe */
end \name
.endm

/* Does what a thread had put off, for a hook that is written in C. */
.macro leaving_trampoline name
function \name
  pushq %rdi
  load_thread
  jmp leaving
end \name
.endm

/* Where trampolines go if the thread was busy, its queue is full, or it has put something off. */
.macro trampoline_exits if_busy, if_full, if_pending
function dropped
  call_saving_registers \if_busy
  popq %rdi
  ret
end dropped

function overflowing
  call_saving_registers \if_full
  load_thread
  end_hook
end overflowing

function leaving
  call_saving_registers \if_pending
  popq %rdi
  ret
end leaving
.endm
