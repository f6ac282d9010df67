// Two passes over 64 KiB, one load for each 64 bytes: 1024 lines a pass.
// RUN: export MEMPROF_SPILLS=0
// RUN: %cc -O2 -g %s -o %t
// RUN: costs() { %run "$@" %t && %costs %t.out Dr Dw D1mr DLmr | grep ^work; }; \
// RUN: (costs MEMPROF_D1=32K,8,64; costs MEMPROF_D1=64K,8,64; costs MEMPROF_D1=96K,8,64; \
// RUN:  costs MEMPROF_D1=32K,8,128 MEMPROF_LL=8M,16,128) | FileCheck %s
// The lines evict each other in 32 KiB, and fit in 64 KiB and in 192 sets. Longer ones are fewer.
// CHECK:      work Dr=2048 Dw=0 D1mr=2048 DLmr=1024
// CHECK-NEXT: work Dr=2048 Dw=0 D1mr=1024 DLmr=1024
// CHECK-NEXT: work Dr=2048 Dw=0 D1mr=1024 DLmr=1024
// CHECK-NEXT: work Dr=2048 Dw=0 D1mr=1024 DLmr=512

// RUN: %run MEMPROF_D1=48K,12,64 MEMPROF_L2=1M,16,64 %t
// RUN: %costs %t.out D1mr D2mr DLmr | FileCheck %s --check-prefix=L2
// L2: work D1mr=2048 D2mr=1024 DLmr=1024

// The prefetcher fetches from the third line of a page on, five ahead. That leaves 7 misses in the
// first page, and in each of the other 15 the two lines beyond those fetched from the page before.
// RUN: %run MEMPROF_PREFETCH=stream %t && %costs %t.out DLmr | FileCheck %s --check-prefix=AHEAD
// AHEAD: work DLmr=37

// RUN: %run MEMPROF_CHUNK=4K %t && FileCheck %s --check-prefix=PAGES < %t.out/footprint.out
// PAGES:      # Chunk size 4096 bytes
// PAGES:      # FINI GLOBAL SUMMARY
// PAGES:      {{^ +}}load 16{{$}}
// PAGES-NEXT: store 0{{$}}
_Alignas(4096) volatile char data[64 << 10];

__attribute__((noinline)) void work(void) {
  for (int pass = 0; pass < 2; pass++)
    for (int i = 0; i < 64 << 10; i += 64)
      (void)data[i];
}

int main(void) { work(); }
