// Each call of work makes 100 loads, one from each of 100 lines, which all fit in D1.
#include <memprof/memprof.h>

#define NOINLINE __attribute__((noinline))

__attribute__((aligned(4096))) static volatile char data[100][64];

NOINLINE void work(void) {
#pragma clang loop unroll(disable)
  for (int i = 0; i < 100; i++)
    (void)data[i][0];
}
