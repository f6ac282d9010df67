#include <memprof/memprof.h>

static volatile _Alignas(64) char lines[1024][64];

// Reads each of 1024 lines once, so every read misses.
__attribute__((noinline)) int sweep(void) {
  int sum = 0;
  for (int i = 0; i < 1024; i++)
    sum += lines[i][0];
  return sum;
}

__attribute__((noinline)) void ignored(void) { lines[0][0] = 1; }

int main(void) {
  int sum = sweep();
  ignored();
  return sum;
}
