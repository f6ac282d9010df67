// Alarms on functions and marks. main calls work 6 times, then phase calls it 4 times.
// RUN: export MEMPROF_SPILLS=0
// RUN: %cc -O2 -g -fPIE -pie %s -o %t
// RUN: try() { %run MEMPROF_CONTROL="$1" %t && %costs %t.out Dr D1mr | grep -x "work $2"; }

// Calls 3 and 4. Nothing was simulated before, so the first of them misses.
// RUN: try start:enter_func:work:count3,stop:exit_func:work:count2 'Dr=200 D1mr=100'
// RUN: FileCheck %s --check-prefix=LOG --match-full-lines < %t.out/control.log
// LOG:      tid: 0 ip: 0x[[#%x,WORK:]] [[#]] Start
// LOG-NEXT: tid: 0 ip: 0x[[#WORK]] [[#]] Stop
// LOG-NOT:  {{.+}}

// Call 2 warms the caches for calls 3 and 4.
// RUN: try warmup-start:enter_func:work:count2,start:enter_func:work,stop:exit_func:work:count2 'Dr=200 D1mr=0'
// Calls 2, 4 and 6; then every even one.
// RUN: try start:enter_func:work:count2,stop:exit_func:work,repeat:3 'Dr=300 D1mr=100'
// RUN: try 'repeat, START:enter_func:w?r* : count2, Stop:exit_func:work' 'Dr=500 D1mr=100'
// One entry does not fire two alarms of a chain: the odd calls.
// RUN: try start:enter_func:work,stop:enter_func:work,repeat 'Dr=500 D1mr=100'
// phase ends with a tail call, which is part of it.
// RUN: try start:enter_func:phase,stop:exit_func:phase 'Dr=400 D1mr=100'
// Without a start, the thread begins on.
// RUN: try stop:enter_func:phase 'Dr=600 D1mr=100'
// Calls 9 and 10, twice.
// RUN: try precond:enter_func:phase,start:enter_func:work:count3 'Dr=200 D1mr=100'
// RUN: count 1 < %t.out/control.log
// RUN: try 'waitfor:a,start:enter_func:work:count3;threadid:enter_func:phase,name:a' 'Dr=200 D1mr=100'
// RUN: grep ThreadID %t.out/control.log
// Marks come before calls 1 to 6: 0x10, 0x11, ...
// RUN: try start:ssc:11,stop:ssc:0x14 'Dr=300 D1mr=100'
// RUN: try start:address:phase 'Dr=400 D1mr=100'
// RUN: try start:address:0x$(llvm-nm %t | sed -n 's/ T phase$//p') 'Dr=400 D1mr=100'

// A dump of calls 1 to 6, and then a fresh count with warm caches.
// RUN: try 'stats-emit:enter_func:phase;stats-reset:enter_func:phase' 'Dr=400 D1mr=0'
// RUN: %costs %t.out/dump.1 Dr D1mr | grep -x 'work Dr=600 D1mr=100'
// RUN: grep -F stats-emit:enter_func:phase %t.out/dump.1/summary.txt

// RUN: %run MEMPROF_CONTROL=start:icount:1,stop:int3:1 %t > %t.log 2>&1 || echo status $? >> %t.log
// RUN: FileCheck %s --check-prefix=REFUSED < %t.log
// REFUSED:      MEMPROF_CONTROL="start:icount:1,stop:int3:1": column 21: "int3" is a Pin alarm
// REFUSED-NEXT: status 2
#include "Inputs/work.h"

NOINLINE void phase(void) {
  work();
  work();
  work();
  work();
}

int main(void) {
  for (int call = 0; call < 6; call++) {
    memprof_mark(0x10 + call);
    work();
  }
  phase();
  return 0;
}
