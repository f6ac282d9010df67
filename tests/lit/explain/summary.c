// Where there is no finding, the summary still says what each hot line misses on, and why.
// RUN: %cc -O2 -g %s -o %t && %run %t
// RUN: FileCheck %s --check-prefixes=CHECK,SAMPLED < %t.out/summary.txt
// RUN: %run MEMPROF_ANALYSES=all %t
// RUN: FileCheck %s --implicit-check-not='~' < %t.out/summary.txt
// RUN: %run %t quietly && FileCheck %s --check-prefix=HEALTHY < %t.out/summary.txt
#include <stdlib.h>

int main(int argc, char **argv) {
  // Each line of the 8 MiB is fetched once, and written whole, which nothing can improve on.
  // CHECK:      D1 misses  share  where
  // CHECK-NEXT: summary.c:[[@LINE+4]] main
  // CHECK-NEXT: fresh (line [[@LINE+1]]); cold misses in LL; uses 64 of 64 B
  volatile long *fresh = aligned_alloc(64, 8 << 20);
  for (long i = 0; i < 1 << 20; i++)
    fresh[argc > 1 ? i % 8 : i] = i;
}
// CHECK:   Memory {{[0-9]+}}% of the run's estimated cost
// SAMPLED: ~ marks estimates
// CHECK:   Next memprof {{.*}}.out{{$}}
// CHECK-NOT: {{.}}

// HEALTHY: Memory 0% of the run's estimated cost: healthy
