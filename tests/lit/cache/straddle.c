// An access that lies in two lines counts once and misses at most once, but marks both chunks.
// RUN: export MEMPROF_SPILLS=0
// RUN: %cc -O2 -g %s -o %t && %run %t
// RUN: %costs %t.out Dr Dw D1mr D1mw | cat - %t.out/footprint.out | FileCheck %s
// CHECK:      work Dr=200 Dw=100 D1mr=100 D1mw=0
// CHECK:      {{^ +}}load 100{{$}}
// CHECK-NEXT: store 0{{$}}
// CHECK-NEXT: load+store 100{{$}}
#include <stdint.h>

struct __attribute__((packed)) record {
  char before[60];
  uint64_t across;
  char after[60];
};
_Alignas(4096) volatile struct record records[100];

__attribute__((noinline)) void work(void) {
  for (int i = 0; i < 100; i++) {
    (void)records[i].across;
    records[i].after[0]++;
  }
}

int main(void) { work(); }
