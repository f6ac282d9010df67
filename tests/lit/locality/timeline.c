// The working set over time: one page is read for a while, and then two others are written.
// RUN: %cc -g -O0 %s -o %t
// RUN: %run MEMPROF_ANALYSES=workingset MEMPROF_INTERVAL=50000 MEMPROF_INTERVAL_PAGES=1 %t > %t.text
// RUN: %memprof report timeline %t.out -f csv --columns start,read,written,either,pages >> %t.text
// RUN: FileCheck %s < %t.text
// RUN: %run MEMPROF_ANALYSES=workingset %t
// RUN: %memprof report timeline %t.out -f csv --columns read,written | uniq \
// RUN:   | FileCheck %s --check-prefix=FITTED
// clang-format off
#include <stdio.h>

enum { LINE = 64, PAGE = 4096, STEPS = 40000 };
_Alignas(PAGE) volatile char data[4 * PAGE];

int main(void) {
  for (int i = 0; i < STEPS; i++)
    (void)data[i * LINE % PAGE];
  for (int i = 0; i < STEPS; i++)
    data[2 * PAGE + i * LINE % (2 * PAGE)] = 1;
  // This comes last, because it reads its format.
  printf("%p-%p %p-%p\n", data, data + PAGE, data + 2 * PAGE, data + 4 * PAGE);
  return 0;
}

// A step takes between 3 and 300 instructions, so each phase outlasts two intervals, and each
// interval holds a whole round of 64 or 128 lines.
// CHECK:      [[READ:0x[-0-9a-fx]+]] [[WRITTEN:0x[-0-9a-fx]+]]
// CHECK:      {{^}}0,4096,0,4096,[[READ]]
// CHECK-NEXT: {{^}}50000,4096,0,4096,[[READ]]
// CHECK:      0000,0,8192,8192,[[WRITTEN]]

// A fitted interval is at least 1/128 of the run, which is over 300 steps.
// FITTED:      read,written
// FITTED-NEXT: {{^}}4096,0{{$}}
// FITTED:      {{^}}0,8192{{$}}
