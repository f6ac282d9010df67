// Loads and then stores each of 1024 lines. A cache of 512 lines must write the first 512 back.
// RUN: export MEMPROF_SPILLS=0
// RUN: %cc -O2 -g %s -o %t
// RUN: costs() { %run "$@" %t && %costs %t.out Dr Dw D1mr D1mw D1wb DLwb | grep ^work; }; \
// RUN: (costs MEMPROF_D1=32K,8,64; costs MEMPROF_D1=32K,8,64,plru; costs MEMPROF_D1=64K,8,64) \
// RUN:   | FileCheck %s
// CHECK-COUNT-2: work Dr=1024 Dw=1024 D1mr=1024 D1mw=0 D1wb=512 DLwb=0
// CHECK-NEXT:    work Dr=1024 Dw=1024 D1mr=1024 D1mw=0 D1wb=0 DLwb=0
_Alignas(4096) volatile char data[1024][64];

__attribute__((noinline)) void work(void) {
  for (int i = 0; i < 1024; i++)
    data[i][0]++;
}

int main(void) { work(); }
