#include "arch/x86_64/registers.h"

/* For run_isolated. */
bool has_avx;

void registers_start(void) {
  __builtin_cpu_init(); /* constructors may not have run */
  has_avx = __builtin_cpu_supports("avx");
}
