// icount moves a block at a time, and no block here has more than 12 instructions. What is counted
// is exactly what lies between the events in the log.
// RUN: %cc -O1 -g %s -o %t
// RUN: steps() { diff <(%python %S/Inputs/steps.py %t.out 12 "$@") <(%costs %t.out Ir --by total); }

// RUN: %run MEMPROF_CONTROL=start:icount:100,stop:icount:50 %t
// RUN: steps 100 50
// RUN: %run MEMPROF_CONTROL=warmup-start:icount:0,start:icount:5000:count2,stop:icount:777,repeat:2 %t
// RUN: steps 0 10000 777 0 10000 777
// RUN: %run MEMPROF_ANALYSES=all MEMPROF_CONTROL=start:icount:1234,stop:icount:2K %t
// RUN: steps 1234 2048

// The program makes 100,000 loads in at least 300,000 instructions, so all 100 samples fit.
// RUN: %run MEMPROF_CONTROL=uniform:2000:500:100 %t
// RUN: count 200 < %t.out/control.log
// RUN: steps --period 2000

// With samples to the end, the share is 1000 to 1012 instructions in each 4000.
// RUN: %run MEMPROF_CONTROL=uniform:4000:1000:1M %t 2>&1 | FileCheck %s
// CHECK: {{25\.[0-9]}}%
#include "Inputs/work.h"

int main(void) {
  for (int call = 0; call < 1000; call++)
    work();
  return 0;
}
