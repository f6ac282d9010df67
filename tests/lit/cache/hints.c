// Prefetches, flushes and non-temporal stores, with and without the shortcuts.
// RUN: export MEMPROF_SPILLS=0 MEMPROF_CPU=zen4
// RUN: %cc -O2 -g %s -o %t
// RUN: for analyses in cache explain all; do %run MEMPROF_ANALYSES=$analyses %t && \
// RUN:   %costs %t.out Dr D1mr DLmr DLmw P1m PLm | FileCheck %s; done
#include <immintrin.h>

#define TEST __attribute__((noinline)) static void
enum { LINES = 256, AHEAD = 8, IN_LINE = 16 };
_Alignas(64) static volatile int one[IN_LINE], far[LINES + AHEAD][IN_LINE], output[LINES][IN_LINE];

// CHECK: flushed Dr=1000 D1mr=1000 DLmr=1000 DLmw=0 P1m=0 PLm=0
TEST flushed(void) {
  for (int round = 0; round < 1000; round++) {
    _mm_clflush((void *)one);
    (void)one[0];
  }
}

// Only the first eight lines have no prefetch before them. One of a null pointer is dropped.
// CHECK: prefetched Dr=256 D1mr=8 DLmr=8 DLmw=0 P1m=256 PLm=256
TEST prefetched(void) {
  __builtin_prefetch(0);
  for (int line = 0; line < LINES; line++) {
    __builtin_prefetch((void *)far[line + AHEAD]);
    (void)far[line][0];
  }
}

// The 16 KiB would fit D1, but were not left there.
// CHECK: read_back Dr=256 D1mr=256 DLmr=256
TEST read_back(void) {
  for (int line = 0; line < LINES; line++)
    (void)output[line][0];
}

// Four stores fill a line, which goes to memory once.
// CHECK: streamed Dr=0 D1mr=0 DLmr=0 DLmw=256 P1m=0
TEST streamed(void) {
  for (int piece = 0; piece < LINES * 4; piece++)
    _mm_stream_si128((__m128i *)output + piece, _mm_setzero_si128());
}

int main(void) {
  flushed();
  prefetched();
  streamed();
  read_back();
}
