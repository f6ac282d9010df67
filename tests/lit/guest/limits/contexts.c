// Beyond the limits on contexts and loop depth, totals stay exact.
// RUN: %cc %guest_flags %s -o %t
// RUN: %observe %all MEMPROF_CONTEXTS=100 %t | FileCheck %s --check-prefixes=CHECK,CAPPED
// RUN: %observe %all %t | FileCheck %s
// 2^10 paths of calls, and then one nest of 100 loops, each end in 1 read.
// CHECK:      status 0
// CHECK-NEXT: out: exited with status 0; work 1025
// CAPPED:     note: {{.*}}MEMPROF_CONTEXTS
#include "work.h"

#define TWICE(name, callee)                                                                        \
  NOINLINE void name(int count) {                                                                  \
    callee(count);                                                                                 \
    callee(count);                                                                                 \
  }

TWICE(level1, work)
TWICE(level2, level1)
TWICE(level3, level2)
TWICE(level4, level3)
TWICE(level5, level4)
TWICE(level6, level5)
TWICE(level7, level6)
TWICE(level8, level7)
TWICE(level9, level8)
TWICE(level10, level9)

#define LOOP for (int index = 0; index <= cells[0]; index++)
#define NEST(name, callee)                                                                         \
  NOINLINE void name(int count) { LOOP LOOP LOOP LOOP LOOP LOOP LOOP LOOP LOOP LOOP callee(count); }

NEST(nest1, work)
NEST(nest2, nest1)
NEST(nest3, nest2)
NEST(nest4, nest3)
NEST(nest5, nest4)
NEST(nest6, nest5)
NEST(nest7, nest6)
NEST(nest8, nest7)
NEST(nest9, nest8)
NEST(nest10, nest9)

int main(int argc, char **argv) {
  level10(argc);
  nest10(argc);
}
