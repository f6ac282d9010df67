// A value that cannot be used stops the program before main, with status 2 and one line.
// RUN: %cc -O2 %s -o %t
// RUN: %run MEMPROF_D1=32K,7,64 %t > %t.log 2>&1 || echo status $? >> %t.log
// RUN: FileCheck %s --check-prefix=REFUSED --implicit-check-not=ran < %t.log
// RUN: count 2 < %t.log
// REFUSED:      memprof: MEMPROF_D1="32K,7,64": {{.*}} expected SIZE,WAYS,LINE
// REFUSED-NEXT: status 2

// RUN: %run MEMPROF_ANALYSIS=deps MEMPROF_QUIET=Yes %t 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN:      "MEMPROF_ANALYSIS"; the nearest is MEMPROF_ANALYSES
// UNKNOWN-NEXT: ran

// RUN: rm -r %t.out; %run MEMPROF_ANALYSES=none MEMPROF_CONTROL=start:icount:1,stats-emit:icount:1 %t 2>&1 | count 1
// RUN: test ! -e %t.out
#include <stdio.h>

int main(void) { return puts("ran") < 0; }
