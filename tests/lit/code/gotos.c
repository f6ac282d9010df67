// Cycles that are not natural loops: computed goto, a loop with two entries, and Duff's device.
// RUN: export MEMPROF_SPILLS=0
// RUN: %each_level %cc
#include <stdio.h>

static volatile long cells[100];
static volatile int one = 1;

// Each of 100 rounds stores once and reads two entries of the table; one more read gets it going.
// CHECK-DAG: interpret Dr=201 Dw=100
__attribute__((noinline)) void interpret(int count) {
  static const void *const volatile handlers[] = {&&store, &&step, &&halt};
  int i = 0;
  goto *handlers[0];
store:
  cells[i] = i;
  goto *handlers[1];
step:
  goto *handlers[++i < count ? 0 : 2];
halt:;
}

// Called to read the 50 even cells, and then the 50 odd ones.
// CHECK-DAG: every_other Dr=100 Dw=0
__attribute__((noinline)) long every_other(int count, int skips_first) {
  long sum = 0;
  int i = 0;
  if (skips_first)
    goto skip;
  while (i < count) {
    sum += cells[i++];
  skip:
    i++;
  }
  return sum;
}

// CHECK-DAG: duff Dr=98 Dw=0
__attribute__((noinline)) long duff(int count) {
  long sum = 0;
  int i = 0;
  switch (count % 3) {
    do {
    case 0:
      sum += cells[i++];
    case 2:
      sum += cells[i++];
    case 1:
      sum += cells[i++];
    } while (i < count);
  }
  return sum;
}

int main(void) {
  int count = 100 * one;
  interpret(count);
  // The even numbers below 100, the odd ones, and 0 + ... + 97.
  printf("%ld %ld %ld\n", every_other(count, 0), every_other(count, count), duff(count - 2));
  return 0;
}
// CHECK-DAG: 2450 2500 4753
// CHECK-DAG: main -> every_other calls=2 Dr=100 Dw=0
