// One hot line between 400 others of the same set, then two stores to each of 10 new lines.
// RUN: export MEMPROF_SPILLS=0
// RUN: %cc -O2 -g %s -o %t
// RUN: costs() { %run "$@" %t && %costs %t.out Dr Dw D1mr D1mw | grep ^work; }; \
// RUN: (costs MEMPROF_D1=4K,4,64,lru; costs MEMPROF_D1=4K,4,64,round-robin; \
// RUN:  costs MEMPROF_D1=4K,4,64,lru,no-write-allocate; \
// RUN:  costs MEMPROF_CPU=xscale MEMPROF_D1= MEMPROF_I1= MEMPROF_LL=) | FileCheck %s
// LRU keeps the hot line. Round-robin evicts it after every 4 fills, or 32 in xscale.
// CHECK:      work Dr=800 Dw=20 D1mr=401 D1mw=10
// CHECK-NEXT: work Dr=800 Dw=20 D1mr=500 D1mw=10
// CHECK-NEXT: work Dr=800 Dw=20 D1mr=401 D1mw=20
// CHECK-NEXT: work Dr=800 Dw=20 D1mr=413 D1mw=20
_Alignas(4096) volatile char data[402][1024];

__attribute__((noinline)) void work(void) {
  for (int i = 1; i <= 400; i++) {
    (void)data[0][0];
    (void)data[i][0];
  }
  for (int i = 0; i < 20; i++)
    data[401][64 + i / 2 * 64] = 1;
}

int main(void) { work(); }
