// A timeout that passes during a sleep does not cut it short, and has taken effect when it ends.
// RUN: export MEMPROF_SPILLS=0
// RUN: %cc -O2 -g %s -o %t
// RUN: %run MEMPROF_CONTROL=precond:ssc:1,start:timeout:20ms %t
// RUN: %costs %t.out Dr | grep -x 'work Dr=200'

// Both of these pass during the sleep.
// RUN: %run MEMPROF_CONTROL=start:icount:0,precond:ssc:1,warmup-start:timeout:0.01,stop:timeout:0.01 %t
// RUN: %costs %t.out Dr | grep -x 'work Dr=100'
// RUN: FileCheck %s < %t.out/control.log
// CHECK:      Start
// CHECK-NEXT: Warmup-Start
// CHECK-NEXT: Stop

// A forked child has timeouts too, and a log of its own.
// RUN: %run MEMPROF_CONTROL=threadid:icount:0,precond:ssc:1,start:timeout:20ms %t fork
// RUN: %costs %t.out.* Dr | grep -x 'work Dr=200'
// RUN: cat %t.out.*/control.log | count 1
#include "Inputs/work.h"

#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int status;
  if (argc > 1 && fork() != 0)
    return wait(&status) < 0 || status != 0;
  work();
  memprof_mark(1);
  if (usleep(300 * 1000) != 0)
    return 1;
  work();
  work();
  return 0;
}
