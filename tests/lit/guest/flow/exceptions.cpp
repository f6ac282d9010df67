// Work after a throw, in a destructor or a handler, belongs to the function that does it.
// RUN: %cxx %guest_flags %s -o %t
// RUN: %observe %t && %costs %t.out --by call | FileCheck %s
// RUN: %observe %all %preloaded %t && %costs %t.out --by call | FileCheck %s
// RUN: %costs %t.out Dr | FileCheck %s --check-prefix=READS
// CHECK:     catcher() -> middle() calls=50
// CHECK:     catcher() -> work(int) calls=50
// CHECK:     middle() -> thrower(int) calls=200
// CHECK:     middle() -> work(int) calls=50
// CHECK-NOT: thrower(int) -> work
// 50 times 10 in the destructor and 100 in the handler, and never the 1000 after the loop.
// READS: work(int) Dr=5500
#include "work.h"

struct Guard {
  __attribute__((always_inline)) ~Guard() { work(10); }
};

NOINLINE void thrower(int index) {
  if (cells[0] + index == 3)
    throw index;
}

NOINLINE void middle() {
  Guard guard;
  for (int index = 0; index < 8; index++)
    thrower(index);
  work(1000);
}

NOINLINE void catcher() {
  for (int round = 0; round < 50; round++)
    try {
      middle();
    } catch (int) {
      work(100);
    }
}

int main() { catcher(); }
