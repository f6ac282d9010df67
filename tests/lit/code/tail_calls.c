// A million tail calls fit on the stack only if each stays a jump: those that are guaranteed, and
// those that the optimiser makes of its own accord.
// RUN: export MEMPROF_SPILLS=0
// RUN: env LEVELS="0 2 3" %each_level %cc
#include <stdio.h>

enum { ROUNDS = 500000 };
static volatile long cell;
static long (*volatile next)(long);

long ping(long rounds);

__attribute__((noinline)) long pong(long rounds) {
  cell = rounds;
  __attribute__((musttail)) return ping(rounds - 1);
}

__attribute__((noinline)) long ping(long rounds) {
  if (rounds == 0)
    return 7;
  __attribute__((musttail)) return next(rounds);
}

#ifdef __OPTIMIZE__
long even(long n);
__attribute__((noinline)) long odd(long n) { return n ? even(n - 1) : 0; }
__attribute__((noinline)) long even(long n) { return n ? odd(n - 1) : cell; }
#endif

__attribute__((noinline)) long after(void) { return cell; }

int main(void) {
  next = pong;
  printf("%ld\n", ping(ROUNDS));
#ifdef __OPTIMIZE__
  if (even(2 * ROUNDS) != 1)
    return 1;
#endif
  printf("%ld\n", after());
  return 0;
}

// CHECK: 7
// CHECK: 1
// CHECK-DAG: ping Dr=500000 Dw=0
// CHECK-DAG: pong Dr=0 Dw=500000
// CHECK-DAG: main -> ping calls=1 Dr=500000 Dw=500000
// OPT-DAG: main -> even calls=1 Dr=1 Dw=0
// The last of the jumps returns to main, which is the caller again.
// CHECK-DAG: main -> after calls=1 Dr=1 Dw=0
