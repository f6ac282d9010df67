// D1 has 32K, L2 256K and LL 2M. The run is long enough for the sample to thin out.
// RUN: %cc -O2 -g %s -o %t
// RUN: %run %t && %expect %t.out
// RUN: %table facts | FileCheck %s --check-prefix=FACTS
// FACTS-DAG: estimated,"objects,causes,reuse,tlb,sharing"
// At most 4,096 of its 84,000 lines are watched, and fewer if the addresses pick busy ones.
// FACTS-DAG: sample,{{(32|64|128|256)}}
// RUN: %memprof report causes %t.out -f json | FileCheck %s --check-prefix=JSON
// JSON: "estimated": true
// RUN: %memprof report objects %t.out | FileCheck %s --check-prefix=TEXT
// TEXT: Estimated from a sample

// Watching changes no count.
// RUN: for analyses in cache explain; do \
// RUN:   setarch -R %run MALLOC_MMAP_MAX_=0 MEMPROF_ANALYSES=$analyses %t && \
// RUN:   %costs %t.out Dr Dw D1mr D1mw D2mr D2mw DLmr DLmw D1wb D2wb DLwb --by line > %t.$analyses; \
// RUN: done
// RUN: diff %t.cache %t.explain

// Beside an exact analysis it draws its sample from events, and estimates only the rest.
// RUN: %run MEMPROF_ANALYSES=explain,tlb %t && %expect %t.out
// RUN: %table facts | grep 'estimated,"objects,causes,reuse,sharing"'

// RUN: %run MEMPROF_SAMPLE=40 %t && %expect %t.out
// RUN: %table facts | grep sample,32
// RUN: %memprof merge %t.out %t.out -o %t.merged && %expect %t.merged
#include <stdlib.h>

enum { LINE = 64 / sizeof(long), KIB = 1024 / sizeof(long) };
#define KERNEL __attribute__((noinline)) static long

// Each sweep of 1 MiB overflows D1 and L2, and the first of the 20 finds it new.
KERNEL sweep(const long *data) {
  long sum = 0;
#pragma clang loop vectorize(disable) unroll(disable)
  for (size_t i = 0; i < 1024 * KIB; i++)
    sum += data[i]; // expect: L2 cold=5 capacity=95 large=100 used=100; LL cold=100
  return sum;
}

// One long in every other line of 128 KiB. Half of D1's sets have room for 256 of the 1,024 lines.
KERNEL skip(const long *data) {
  long sum = 0;
  for (size_t i = 0; i < 128 * KIB; i += 2 * LINE)
    sum += data[i]; // expect: D1 capacity=100 used=12.5
  return sum;
}

// Twelve lines in one set of D1, of which a sample of 1 in 64 is unlikely to have any.
KERNEL collide(const volatile long *data) {
  long sum = 0;
  for (size_t i = 0; i < 12; i++)
    sum += data[i * 4 * KIB]; // expect: D1 conflict=100 few=100
  return sum;
}

// Three reads in four go to `often`. Both are so much larger than D1 that nearly all miss.
KERNEL scatter(const long *often, const long *seldom) {
  long sum = 0;
  for (unsigned long i = 0, random = 1; i < 1000000; i++) {
    random = random * 6364136223846793005UL + 1442695040888963407UL;
    const long *data = random >> 62 ? often : seldom;
    sum += data[(random >> 30) % (2048 * KIB)]; // expect: D1 often=75 seldom=25 capacity=92
  }
  return sum;
}

int main(void) {
  long *large = aligned_alloc(4096, 1 << 20);
  long *spaced = aligned_alloc(4096, 128 << 10);
  long *few = aligned_alloc(4096, 48 << 10);
  long *often = aligned_alloc(4096, 2 << 20);
  long *seldom = aligned_alloc(4096, 2 << 20);
  volatile long sum = 0;
  __asm__ volatile("" : : "r"(large), "r"(spaced), "r"(few), "r"(often), "r"(seldom) : "memory");
  for (int round = 0; round < 20; round++, __builtin_ia32_pause())
    sum += sweep(large);
  sum += scatter(often, seldom);
  for (int round = 0; round < 500; round++, __builtin_ia32_pause())
    sum += skip(spaced);
  for (int round = 0; round < 50000; round++)
    sum += collide(few);
}
