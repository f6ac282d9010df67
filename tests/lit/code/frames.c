// Pushes, pops, calls and returns are counted, and frames are simulated at their real size.
// RUN: %cc -O2 -g %s -o %t
// RUN: costs() { %run "$@" %t && %costs %t.out Ir Dr Dw D1mr D1mw; }
// RUN: costs | FileCheck %s
// RUN: costs MEMPROF_ANALYSES=all | FileCheck %s
// RUN: costs MEMPROF_SPILLS=0 | FileCheck %s --check-prefix=WITHOUT

// Six registers and a return address make a frame of one line. 4,096 frames miss on the way down,
// and all but the 512 that D1 holds miss on the way up. `main` may have used the first line.
// CHECK: descend {{.*}} D1mr=358{{[3-5]}} D1mw=409{{[5-7]$}}
// Three pushes, three pops and a return.
// CHECK: saves Ir=7000 Dr=4000 Dw=3000
// WITHOUT: descend {{.*}} Dr=0 Dw=0 D1mr=0 D1mw=0
// WITHOUT: saves Ir=7000 Dr=0 Dw=0

__attribute__((noinline)) static void saves(void) { __asm__ volatile("" ::: "rbx", "r12", "r13"); }

__attribute__((noinline)) static void descend(int levels) {
  if (levels > 1)
    descend(levels - 1);
  __asm__ volatile("" ::: "rbx", "rbp", "r12", "r13", "r14", "r15");
}

int main(void) {
  for (int call = 0; call < 1000; call++)
    saves();
  descend(4096);
  return 0;
}
