/* The commonest trap, in assembly: an access within one line of 64 bytes, which concerns only the
 * cache. In C it would be two thirds longer, and its stores would keep the processor from
 * overlapping the program's own misses. It does what access_unmarked does in
 * runtime/hooks/quick_hooks.c, and leaves any other case to the quick hooks.
 *
 * A `prepare` macro is given is_store and a label for those cases. It may change %rax and %rcx, and
 * puts who is charged in %rdx. */
#include "arch/x86_64/trampolines.inc"

.if SITE_MISSES != 0 || PLAIN_LINES_SIZE != 4 || HINTS_SIZE != 256 * 16 || REQUEST != 3 * 8
.error "these are built into the code below"
.endif

#define LINE 64
#define LINE_BITS 6
/* Of the window that `address | selector` selects. */
#define WINDOW(field, selected) (field + 1 - 64)(%r13, selected)
/* Further below every address than a line is long. */
#define CLOSED -0x80000000

.macro prepare_site is_store, otherwise
  movl %r11d, %eax
  andl $LINE - 1, %eax
  leal (%r10, %rax, 2), %eax /* the word's low byte is twice the size, plus 1 for a store */
  cmpb $2 * LINE + 1, %al
  ja \otherwise
  movl %r10d, %eax
  shrl $8, %eax
  movq FRAME_SITES(%r14), %rcx
  movq (%rcx, %rax, 8), %rdx /* a site begins with its misses */
  testq %rdx, %rdx
  jz \otherwise
.endm

/* The line must be known to be plain, as marks_plain_lines would find. */
.macro prepare_marked_site is_store, otherwise
  movq %r11, %rax
  shrq $GROUP_BITS, %rax
  movl %eax, %edx
  andl $(1 << LEAF_BITS) - 1, %edx
  orq $(1 << LEAF_BITS) - 1, %rax
  movl %r11d, %ecx
  shrl $GROUP_BITS + LEAF_BITS, %ecx
  movzbl %cl, %ecx
  shll $4, %ecx
  addq THREAD_QUICK_HINTS(%r13), %rcx
  cmpq (%rcx), %rax
  jne \otherwise
  movq 8(%rcx), %rcx
  movzwl (%rcx, %rdx, 4), %eax
  .if \is_store
  andw 2(%rcx, %rdx, 4), %ax
  .endif
  movl %r11d, %ecx
  shrl $LINE_BITS, %ecx
  btw %cx, %ax
  jnc \otherwise
  cmpb $0, THREAD_WATCHES_EVERY_ACCESS(%r13)
  jne \otherwise
  prepare_site \is_store, \otherwise
.endm

.macro prepare_frame is_store, otherwise
  movq FRAME_STACK_MISSES + 8 * \is_store(%r14), %rdx
  testq %rdx, %rdx
  jz \otherwise
  movb $8 << 1 | \is_store, %r10b
.endm

/* Chooses between two of the trampolines below, by whether the word is of a store. */
.macro either_trampoline name, if_load, if_store
function \name
  testb $1, %r10b
  jz \if_load
  jmp \if_store
end \name
.endm

.macro line_trampoline name, is_store, prepare, index, otherwise, is_real=1
  begin_usual \name
  .if \is_real
  prefetch_access
  .endif
  movl $1, THREAD_BUSY(%r13)
  push_word %rcx
  push_word %rdx
  \prepare \is_store, 4f
  movq THREAD_QUICK_CACHES(%r13), %rcx
  movq CACHES_NEXT(%rcx), %rax
  addq $REQUEST, %rax
  cmpq CACHES_END(%rcx), %rax
  jae 4f
  movzbl %r10b, %r10d
  movq %rdx, -REQUEST(%rax)
  movq %r11, 8 - REQUEST(%rax)
  movq %r10, 16 - REQUEST(%rax)

  /* %rcx is the class, and %rdx and %r10 select the windows of its newest line and its second. */
  andq $-LINE, %r11
  movl THREAD_CLASS_MASK(%r13), %ecx
  andl %r11d, %ecx
  shrl $LINE_BITS, %ecx
  movq THREAD_NEWEST(%r13, %rcx, 8), %rdx
  movq THREAD_SECOND(%r13, %rcx, 8), %r10
  orq THREAD_SELECTOR(%r13), %rdx
  orq THREAD_SELECTOR(%r13), %r10
  movq WINDOW(WINDOW_STAMP, %rdx), %rax
  cmpq WINDOW(WINDOW_STAMP, %r10), %rax
  jb 5f
2:
  movq THREAD_NEWEST(%r13, %rcx, 8), %rax
  .if \is_store
  xorq %r11, %rax
  cmpq $LINE, %rax
  jb 6f
  xorq %r11, %rax
  .endif
  movq $CLOSED, WINDOW(WINDOW_LOADS, %r10)
  movq $CLOSED, WINDOW(WINDOW_STORES, %r10)
  movq $0, WINDOW(WINDOW_STAMP, %rdx)
  movq %rax, THREAD_SECOND(%r13, %rcx, 8)
3:
  leaq NEWEST_KNOWN_BIT + \is_store(%r11), %rax
  movq %rax, THREAD_NEWEST(%r13, %rcx, 8)
  movb $1, THREAD_IS_OPEN(%r13, %rcx)
  orq THREAD_SELECTOR(%r13), %rax
  movq %r11, WINDOW(WINDOW_LOADS, %rax)
  movq $LINE, WINDOW(WINDOW_LOADS + 8, %rax)
  movq $LINE + 1 - 8, WINDOW(WINDOW_LOADS + 16, %rax)
  .if \is_store
  movq %r11, WINDOW(WINDOW_STORES, %rax)
  movq $LINE, WINDOW(WINDOW_STORES + 8, %rax)
  movq $LINE + 1 - 8, WINDOW(WINDOW_STORES + 16, %rax)
  .else
  movq $CLOSED, WINDOW(WINDOW_STORES, %rax)
  .endif
  movq $LINE + 1 - 4, WINDOW(WINDOW_LOAD_LIMIT_OF_4, %rax)
  movq $0, WINDOW(WINDOW_STAMP, %rax)
  movq THREAD_QUICK_CACHES(%r13), %rcx
  addq $REQUEST, CACHES_NEXT(%rcx)
  .cfi_remember_state
  .irp register, rdx, rcx, rax
  pop_word %\register
  .endr
  end_hook %r13
  .cfi_restore_state

  /* The two have changed places, which D1 must hear of before the request that has been written. */
5:
  testb $NEWEST_KNOWN_BIT, THREAD_SECOND(%r13, %rcx, 8)
  jz 2b
  push_word %rsi
  push_word %rdi
  movq THREAD_QUICK_CACHES(%r13), %rsi
  movq CACHES_NEXT(%rsi), %rdi
  .irp field, 0, 8, 16
  movq \field(%rdi), %rax
  movq %rax, REQUEST + \field(%rdi)
  .endr
  leaq CACHES_UNCOUNTED(%rsi), %rax
  movq %rax, (%rdi)
  movq THREAD_SECOND(%r13, %rcx, 8), %rax
  movq %rax, 8(%rdi)
  movq $1 << 1, 16(%rdi) /* a read of one byte */
  addq $REQUEST, CACHES_NEXT(%rsi)
  movq THREAD_NEWEST(%r13, %rcx, 8), %rsi
  movq %rsi, THREAD_SECOND(%r13, %rcx, 8)
  movq %rax, THREAD_NEWEST(%r13, %rcx, 8)
  xchgq %rdx, %r10
  pop_word %rdi
  pop_word %rsi
  jmp 2b

  .if \is_store
  /* The first store to the newest line leaves the second as it is. */
6:
  movq $0, WINDOW(WINDOW_STAMP, %r10)
  jmp 3b
  .endif

4:
  call_quick_hook \index
  end_usual \name, \otherwise
.endm
