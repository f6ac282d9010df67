// Naked functions, inline assembly and asm goto. What assembly touches is not seen.
// RUN: export MEMPROF_SPILLS=0
// RUN: %each_level %cc
#include <stdio.h>

static volatile long cells[100];

// Needs the registers and the stack as the caller left them; the last argument is on the stack.
__attribute__((naked, noinline)) long add(long a, long b, long c, long d, long e, long f, long g) {
  __asm__("lea (%rdi,%rsi), %rax; add %rdx, %rax; add %rcx, %rax; add %r8, %rax; add %r9, %rax;"
          "add 8(%rsp), %rax; ret");
}

// CHECK-DAG: calls_naked Dr=0 Dw=100
__attribute__((noinline)) void calls_naked(void) {
  for (int i = 0; i < 100; i++)
    cells[i] = add(i, 1, 2, 3, 4, 5, -15);
}

// CHECK-DAG: takes_every_register Dr=100 Dw=0
__attribute__((noinline)) long takes_every_register(void) {
  long sum = 0;
  for (int i = 0; i < 100; i++) {
    sum += cells[i];
    __asm__ volatile(".irp r, rax, rbx, rcx, rdx, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15\n"
                     "mov $-1, %%\\r\n.endr" ::
                         : "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11",
                           "r12", "r13", "r14", "r15");
  }
  return sum;
}

// Half of the cells are odd, and are read again.
// CHECK-DAG: jumps Dr=150 Dw=0
__attribute__((noinline)) long jumps(void) {
  long sum = 0;
  for (int i = 0; i < 100; i++) {
    __asm__ goto("test $1, %0; jz %l1" ::"r"(cells[i]) : "cc" : even);
    sum += cells[i];
  even:;
  }
  return sum;
}

// The jump is the loop's only back edge.
// CHECK-DAG: loops Dr=100 Dw=0
__attribute__((noinline)) long loops(void) {
  long sum = 0, i = 0;
again:
  sum += cells[i++];
  __asm__ goto("cmp $100, %0; jl %l1" ::"r"(i) : "cc" : again);
  return sum;
}

// An output of asm goto, and a flag that has to outlast an access.
// CHECK-DAG: outputs Dr=1 Dw=1
__attribute__((noinline)) long outputs(void) {
  long half = cells[99];
  __asm__ goto("shr %0; jnc %l[even]" : "+r"(half)::"cc" : even);
  _Bool carry;
  __asm__("shr %0" : "+r"(half), "=@ccc"(carry));
  cells[0] = half;
  return carry ? half : -1;
even:
  return -2;
}

int main(void) {
  calls_naked();
  // 0 + ... + 99 is 4950, of which the odd numbers are 2500; 99 / 4 is 24.
  printf("%ld %ld %ld", takes_every_register(), jumps(), loops());
  printf(" %ld\n", outputs());
  return 0;
}
// CHECK-DAG: 4950 2500 4950 24
// CHECK-DAG: main -> outputs calls=1 Dr=1 Dw=1
