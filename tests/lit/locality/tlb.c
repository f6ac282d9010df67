// TLB misses at both levels, for any size of page.
// RUN: %cc -g -O0 %s -o %t
// RUN: %run MEMPROF_ANALYSES=tlb MEMPROF_TLB=16,4,64,4,4K %t
// RUN: %costs %t.out TLB1m TLB2m | FileCheck %s
// RUN: %run MEMPROF_ANALYSES=tlb MEMPROF_TLB=16,4,64K %t
// RUN: %costs %t.out TLB1m | FileCheck %s --check-prefix=LARGE
// clang-format off

enum { PAGE = 4096, ROUNDS = 10 };
_Alignas(65536) volatile char data[256 * PAGE];

#define SWEEP(name, first, pages, step)                                                            \
  void name(void) {                                                                                \
    for (int i = 0; i < ROUNDS * (pages); i++)                                                     \
      (void)data[((first) + i % (pages) * (step)) * PAGE];                                         \
  }

// Too many for either level, so under LRU every access misses both.
// CHECK-DAG: beyond TLB1m=1280 TLB2m=1280
SWEEP(beyond, 0, 128, 1)
// The second level holds them after the first round.
// CHECK-DAG: between TLB1m=320 TLB2m=32
SWEEP(between, 128, 32, 1)
// CHECK-DAG: within TLB1m=16 TLB2m=16
SWEEP(within, 160, 16, 1)
// Five pages in one of the first level's 4 sets, which the second level's 16 sets spread out.
// CHECK-DAG: clashing TLB1m=50 TLB2m=5
SWEEP(clashing, 176, 5, 4)

// All the data is 16 large pages, which fit: only first touches miss.
// LARGE-DAG: beyond TLB1m=8
// LARGE-DAG: between TLB1m=2
// LARGE-DAG: within TLB1m=1

int main(void) {
  beyond();
  between();
  within();
  clashing();
  return 0;
}
