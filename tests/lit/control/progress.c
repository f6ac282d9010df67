// The line appears on a terminal once a second has passed, and is erased before the summary.
// RUN: %cc -O2 %s -o %t
// RUN: { MEMPROF_OUT=%t.other MEMPROF_PROGRESS=1 %t 2> %t.file & }
// RUN: %run MEMPROF_PROGRESS=1 %python -c 'import pty, sys; pty.spawn(sys.argv[1])' %t < /dev/null | tr "\r\033" RE | FileCheck %s
// CHECK: RE[Kmemprof: [[#]] s, {{[0-9,]+}} instructions, {{.*}} of memory, onRE[K
// RUN: wait; not grep 'of memory' %t.file
#include "Inputs/work.h"

#include <unistd.h>

int main(void) {
  sleep(1);
  for (int call = 0; call < 50000; call++)
    work();
  return 0;
}
