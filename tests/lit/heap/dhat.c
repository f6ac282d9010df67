// Blocks of pseudo-random sizes, lives and uses come to the same totals as under Valgrind's DHAT.
// REQUIRES: valgrind
// RUN: %clang -O1 -fno-builtin -gdwarf-4 %s -o %t.plain
// RUN: valgrind -q --tool=dhat --dhat-out-file=%t.dhat %t.plain
// RUN: %cc -O1 -fno-builtin -g %s -o %t && %run %t
// RUN: %memprof report heap %t.out --format json | %python %S/Inputs/dhat.py %t.dhat
#include <stdlib.h>

enum { SLOTS = 64, RECORD = 200 };

static unsigned below(unsigned bound) {
  static unsigned long state = 1;
  state = state * 6364136223846793005UL + 1442695040888963407UL;
  return (unsigned)(state >> 33) % bound;
}

__attribute__((noinline)) static void use(volatile char *bytes, unsigned size) {
  for (unsigned index = below(size), end = below(size); index < end; index += 3)
    bytes[index] = (char)(bytes[index / 2] + 1);
}

int main(void) {
  static char *texts[SLOTS], *buffers[SLOTS];
  for (int step = 0; step < 3000; step++) {
    unsigned slot = below(SLOTS), size = 1 + below(100);
    free(texts[slot]);
    texts[slot] = malloc(size);
    use(texts[slot], size);
    if (step % 10 == 0) {
      size = 1 + below(20000);
      free(buffers[slot]);
      buffers[slot] = calloc(size, 1);
      use(buffers[slot], size);
    }
  }
  // DHAT counts the accesses of each byte only if a site's blocks are small and of one size.
  char *record = malloc(RECORD);
  for (int round = 0; round < 4; round++)
    use(record, RECORD);
  free(record);
}
