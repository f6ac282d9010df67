// Two lines of one set can be used in turn without a trap, yet D1 must know which came last. It has
// two ways here, so a third line evicts the other. Each round then misses twice, and the first once
// more.
// RUN: export MEMPROF_D1=8K,2,64 MEMPROF_SPILLS=0
// RUN: %cc -O2 -g %s -o %t
// RUN: for analyses in cache cache,footprint cache,footprint,explain; do \
// RUN:   %run MEMPROF_ANALYSES=$analyses %t && %costs %t.out D1mr | FileCheck %s || exit; \
// RUN: done
// RUN: bash %S/Inputs/both-ways.sh %t
#include <string.h>

enum { WAY = 4096, ROUNDS = 100000 };

// Atomic, so that no loop is taken as streams.
#define USE(line) (void)__atomic_load_n((volatile char *)(line), __ATOMIC_RELAXED)
#define TRIAL(name)                                                                                \
  __attribute__((noinline)) void name(const char *a, const char *b, const char *c, size_t length)

// CHECK-DAG: first_comes_last D1mr=200001{{$}}
TRIAL(first_comes_last) {
  for (size_t round = 0; round < ROUNDS; round++)
    USE(a), USE(b), USE(a), USE(b), USE(a), USE(c), USE(a);
}

// CHECK-DAG: second_comes_last D1mr=200001{{$}}
TRIAL(second_comes_last) {
  for (size_t round = 0; round < ROUNDS; round++)
    USE(a), USE(b), USE(a), USE(b), USE(c), USE(b);
}

volatile int compared;

// CHECK-DAG: library_comes_last D1mr=200001{{$}}
TRIAL(library_comes_last) {
  for (size_t round = 0; round < ROUNDS; round++) {
    USE(a), USE(b), USE(a), USE(b);
    compared = memchr(a, 1, length) != NULL;
    USE(c), USE(a);
  }
}

// Each trial has a set of its own, and none has that of `compared`, which is only written.
int main(int argc, char **argv) {
  _Alignas(WAY) static char ways[3][WAY];
  (void)argv;
  size_t set = ((size_t)&compared + 64) % WAY;
  first_comes_last(ways[0] + set, ways[1] + set, ways[2] + set, argc);
  set = (set + 64) % WAY;
  second_comes_last(ways[0] + set, ways[1] + set, ways[2] + set, argc);
  set = (set + 64) % WAY;
  library_comes_last(ways[0] + set, ways[1] + set, ways[2] + set, argc);
}
