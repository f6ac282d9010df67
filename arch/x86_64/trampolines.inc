/* Macros that define the ways into the runtime. A probe passes its thread in %r13, its frame in
 * %r14, the clock in %r15, a word in %r10 and an address in %r11, and expects all registers but the
 * last two to survive. So a trampoline saves those that C may change, marks the thread busy, and
 * calls hook-safe code, which aligns the stack for itself if it needs to.
 *
 * Whoever includes this defines CURRENT_THREAD, the thread-local pointer to the thread, and the
 * offsets that are used here in capitals. */
#include "arch/x86_64/function.inc"

.macro load_thread register
  movq CURRENT_THREAD@gottpoff(%rip), \register
  movq %fs:(\register), \register
.endm

.macro save_after_rdx
  .irp register, rsi, rdi, r8, r9
  push_word %\register
  .endr
.endm

.macro save
  .irp register, rax, rcx, rdx
  push_word %\register
  .endr
  save_after_rdx
.endm

.macro restore
  .irp register, r9, r8, rdi, rsi, rdx, rcx, rax
  pop_word %\register
  .endr
.endm

#define SAVED 56

.macro drop_words count
  addq $8 * \count, %rsp
  .cfi_adjust_cfa_offset -8 * \count
.endm

.macro end_hook thread
  subl $1, THREAD_BUSY(\thread)
  jnz leaving
  ret
.endm

/* Calls a hook with the current thread, and a struct record of what the probe passed. */
.macro hook_trampoline name, hook
function \name
  .irp register, r11, r15, r10, r14
  push_word %\register
  .endr
  load_thread %r11
  cmpl $0, THREAD_BUSY(%r11)
  jne 1f
  .cfi_remember_state
  movl $1, THREAD_BUSY(%r11)
  save
  movq %r11, %rdi
  leaq SAVED(%rsp), %rsi
  call \hook
  restore
  drop_words 4
  load_thread %r11
  end_hook %r11
1:
  .cfi_restore_state
  drop_words 4
  jmp dropped
end \name
.endm

/* Begins a trampoline for the usual case, in which the probe's thread is the current one and is not
 * busy. It frees %rax. Any other case leaves for the label 1, which end_usual defines. */
.macro begin_usual name
function \name
  push_word %rax
  .cfi_remember_state
  movq CURRENT_THREAD@gottpoff(%rip), %rax
  cmpq %fs:(%rax), %r13
  jne 1f
  cmpl $0, THREAD_BUSY(%r13)
  jne 1f
.endm

.macro end_usual name, otherwise
1:
  .cfi_restore_state
  pop_word %rax
  jmp \otherwise
end \name
.endm

/* Ends a trampoline that has saved %rax, %rcx and %rdx with one of the thread's quick hooks. */
.macro call_quick_hook index
  save_after_rdx
  movq %r13, %rdi
  movq %r14, %rsi
  movq %r10, %rdx
  movq %r11, %rcx
  call *THREAD_QUICK_HOOKS + 8 * \index(%r13)
  restore
  end_hook %r13
.endm

/* An access that traps is likely to miss for real, and that wait can overlap with the hook's. */
.macro prefetch_access
  prefetcht0 (%r11)
.endm

.macro quick_trampoline name, index, otherwise
  begin_usual \name
  prefetch_access
  movl $1, THREAD_BUSY(%r13)
  push_word %rcx
  push_word %rdx
  call_quick_hook \index
  end_usual \name, \otherwise
.endm

/* On x86 every store is a release. */
.macro append_record
  movl $1, THREAD_BUSY(%r13)
  movq THREAD_QUEUE_NEXT(%r13), %rax
  movq %r14, (%rax)
  movq %r10, 8(%rax)
  movq %r15, 16(%rax)
  movq %r11, 24(%rax)
  addq $32, %rax
  movq %rax, THREAD_QUEUE_NEXT(%r13)
  cmpq THREAD_QUEUE_END(%r13), %rax
  pop_word %rax
  jae overflowing
  end_hook %r13
.endm

/* Only appends what the probe passed to the thread's queue. */
.macro recording_trampoline name, otherwise
  begin_usual \name
  append_record
  end_usual \name, \otherwise
.endm

/* Appends a block's record if its gate is GATE_RECORDED and no deadline has come. Its address is
 * where hook_trampoline would have put the record. */
.macro block_recording_trampoline name, otherwise
  begin_usual \name
  imulq $BLOCK_CELL_SIZE, %r10, %rax
  testb $1 << (GATE_RECORDED_BIT % 8), BLOCK_CELL_KEPT + GATE_RECORDED_BIT / 8(%r14, %rax)
  jz 1f
  cmpq THREAD_DEADLINE(%r13), %r15
  jae 1f
  btsq $RECORD_BLOCK_BIT, %r10
  leaq -24(%rsp), %r11
  append_record
  end_usual \name, \otherwise
.endm

.macro empty_trampoline name
function \name
  ret
end \name
.endm

/* The hook gets the word and the address in an array of three, which it overwrites with the thread,
 * the frame and a slot. If it returns false, the link's enter_idle takes over. */
.macro entry_trampoline name, hook
function \name
  .irp register, r11, r11, r10
  push_word %\register
  .endr
  save
  leaq SAVED(%rsp), %rdi
  call \hook
  testb %al, %al
  restore
  pop_word %r11
  pop_word %r14
  pop_word %r10
  jz 1f
  movq %r11, %r13
  ret
1:
  jmp *LINK_ENTER_IDLE(%r13)
end \name
.endm

.macro call_with_thread name
  save
  load_thread %rdi
  call \name
  restore
.endm

/* Where trampolines go if the thread was busy, its queue is full, or it has put something off. */
.macro trampoline_exits if_busy, if_full, if_pending
function dropped
  call_with_thread \if_busy
  ret
end dropped

function overflowing
  call_with_thread \if_full
  end_hook %r13
end overflowing

function leaving
  call_with_thread \if_pending
  ret
end leaving
.endm
