// Instructions are counted where the back end parts a condition, and where it merges blocks.
// The reference is Callgrind, on the program without the plugin.
// RUN: %clang -O2 %s -o %t.plain && valgrind -q --tool=callgrind --callgrind-out-file=%t.reference %t.plain
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %python %S/Inputs/compare_instructions.py %t.reference %t.out/callgrind.out parted merged
#include <stdlib.h>

#define TEST __attribute__((noinline)) void
volatile long sink, counts[8];

// The second tests are seldom reached.
TEST parted(long kind, long *a, long *b) {
  if (kind == 1 && a == b)
    abort();
  if (kind == 2 && a > b)
    exit(1);
  if (kind == 3 && !a)
    _Exit(2);
}

// The dear path, which the compiler takes for the likelier, never runs.
static inline __attribute__((always_inline)) void finish(void) {
  if (__builtin_expect(counts[0] != 0, 1)) {
    counts[1] = counts[2] * counts[3] + counts[4];
    if (counts[5])
      counts[6] = counts[7] * counts[1] + counts[2];
  }
}

TEST merged(int kind) {
  switch (kind) {
  case 0:
    sink = 1;
    finish();
    break;
  case 1:
    sink += 3;
    finish();
    break;
  case 2:
    sink *= 5;
    finish();
    break;
  }
}

int main(int argc, char **argv) {
  long pair[2];
  for (int round = 0; round < 10000; round++) {
    parted(round % 50, pair + argc - 1, pair + argc);
    merged(round % 3);
  }
}
