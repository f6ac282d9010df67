// Attributes that change how a function is optimised, named or called.
// RUN: %each_level %cc -fstack-protector-all
#include <stdio.h>

static volatile long cells[100];

// Each function reads and writes `count` cells once.
#define BUMP(count)                                                                                \
  long sum = 0;                                                                                    \
  for (int i = 0; i < (count); i++) {                                                              \
    long value = cells[i] + 1;                                                                     \
    cells[i] = value;                                                                              \
    sum += value;                                                                                  \
  }                                                                                                \
  return sum

static inline __attribute__((always_inline)) long inlined(int count) { BUMP(count); }

// CHECK: 1650
// O0-DAG: unoptimised Dr=10 Dw=10
// The optimized view sees the machine's code, in which the argument passes through the stack.
// OPT-DAG: unoptimised Dr=11 Dw=11
__attribute__((noinline, optnone)) long unoptimised(int count) { return inlined(count); }
// CHECK-DAG: small Dr=20 Dw=20
__attribute__((noinline, cold, minsize)) long small(int count) { BUMP(count); }
// CHECK-DAG: replaceable Dr=30 Dw=30
__attribute__((weak)) long replaceable(int count) { BUMP(count); }
// CHECK-DAG: original Dr=40 Dw=40
__attribute__((noinline)) long original(int count) { BUMP(count); }
long other_name(int count) __attribute__((alias("original")));
// CHECK-DAG: windows Dr=50 Dw=50
__attribute__((noinline, ms_abi)) long windows(int count) { BUMP(count); }
// CHECK-DAG: {{.*}}in_registers Dr=60 Dw=60
__attribute__((noinline, regcall)) long in_registers(int count) { BUMP(count); }
// CHECK-DAG: placed Dr=70 Dw=70
__attribute__((noinline, section("elsewhere"), aligned(256))) long placed(int count) {
  BUMP(count);
}
// CHECK-DAG: realigned Dr=80 Dw=80
__attribute__((noinline, force_align_arg_pointer)) long realigned(int count) { BUMP(count); }
// CHECK-DAG: label Dr=90 Dw=90
long renamed(int count) __asm__("label");
__attribute__((noinline)) long renamed(int count) { BUMP(count); }

// CHECK-DAG: preserving Dr=0 Dw=1
__attribute__((noinline, preserve_all)) void preserving(long value) { cells[99] = value; }
// Its symbol ends in @@8.
// CHECK-DAG: vectorial{{.*}} Dr=0 Dw=1
__attribute__((noinline, vectorcall)) void vectorial(long value) { cells[98] = value; }

int main(void) {
  // Call k of the nine leaves k, k - 1, ... 1 in ten cells each: 10 * (1 + 3 + ... + 45) = 1650.
  long sum = unoptimised(10);
  sum += small(20);
  sum += replaceable(30);
  sum += other_name(40);
  sum += windows(50);
  sum += in_registers(60);
  sum += placed(70);
  sum += realigned(80);
  sum += renamed(90);
  preserving(sum);
  vectorial(sum);
  printf("%ld\n", sum);
  return 0;
}
