// Calls that never return leave nothing behind: later work is charged to its real caller.
// RUN: %cc %guest_flags %s -o %t
// RUN: %observe %t && %costs %t.out Dr --by call | FileCheck %s --match-full-lines
// RUN: %observe %all %t && %costs %t.out Dr --by call | FileCheck %s --match-full-lines
// Each of 10000 attempts makes 4 calls of 2 reads before it jumps, and main then makes 1 read.
// CHECK:      inner -> work calls=40000 Dr=80000
// CHECK-NEXT: main -> outer calls=10000 Dr=80000
// CHECK-NEXT: main -> work calls=10000 Dr=10000
// CHECK-NEXT: outer -> inner calls=10000 Dr=80000
#include "work.h"

#include <setjmp.h>

static jmp_buf recovery;

NOINLINE void inner(int last) {
  for (int index = 0; index < 8; index++) {
    work(2);
    if (index == last)
      longjmp(recovery, 1);
  }
}

NOINLINE void outer(int last) {
  for (int index = 0; index < last; index++)
    inner(last);
}

int main(int argc, char **argv) {
  for (volatile int round = 0; round < 10000; round++)
    if (!setjmp(recovery))
      outer(argc + 2);
    else
      work(1);
}
