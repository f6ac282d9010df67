// Data on the stack: structs passed by value, variadic arguments, arrays of run-time size, and a
// leaf function's red zone, which a probe's call must not overwrite.
// RUN: export MEMPROF_SPILLS=0
// RUN: %each_level %cc
#include <stdarg.h>
#include <stdio.h>

struct four_lines {
  _Alignas(64) long words[32];
};
struct four_lines source = {.words = {[0] = 1, [31] = 2}};

// The copy writes four lines, and is charged to the function that receives it.
// CHECK-DAG: by_value Dr=2 Dw=4
__attribute__((noinline)) long by_value(volatile struct four_lines copy) {
  return copy.words[0] + copy.words[31];
}

// CHECK-DAG: passes Dr=4 Dw=0
__attribute__((noinline)) long passes(const struct four_lines *data) { return by_value(*data) + 1; }

// How often va_arg touches its list is the optimiser's choice.
// CHECK-DAG: main -> variadic calls=1 {{.*}}
__attribute__((noinline)) long double variadic(int pairs, ...) {
  va_list list;
  va_start(list, pairs);
  long double sum = 0;
  for (int i = 0; i < pairs; i++) {
    sum += va_arg(list, int);
    sum += va_arg(list, double);
  }
  va_end(list);
  return sum;
}

// 1 + ... + 10 cells.
// CHECK-DAG: growing Dr=10 Dw=55
__attribute__((noinline)) long growing(int largest) {
  long sum = 0;
  for (int size = 1; size <= largest; size++) {
    volatile long cells[size];
    for (int i = 0; i < size; i++)
      cells[i] = i + 1;
    sum += cells[size - 1];
  }
  return sum;
}

// CHECK-DAG: leaf Dr=12 Dw=12
__attribute__((noinline)) long leaf(int count) {
  volatile long cells[12];
  for (int i = 0; i < count; i++)
    cells[i] = i;
  long sum = 0;
  for (int i = 0; i < count; i++)
    sum += cells[i];
  return sum;
}

int main(void) {
  printf("%ld %.1Lf %ld %ld\n", passes(&source),
         variadic(9, 1, .5, 2, .5, 3, .5, 4, .5, 5, .5, 6, .5, 7, .5, 8, .5, 9, .5), growing(10),
         leaf(12));
  return 0;
}
// CHECK-DAG: 4 49.5 55 66
