// No byte is called unused if it may have been used while profiling was off.
// RUN: %cc -O1 -fno-builtin -g %s -o %t && %run %t
// RUN: %memprof report heap %t.out --format csv --columns object,blocks,peak,watched,never_used \
// RUN:   | FileCheck %s
#include <memprof/memprof.h>
#include <stdlib.h>

int main(void) {
  // CHECK-DAG: across,1,100,0,0
  volatile char *across = malloc(100);
  memprof_stop();
  across[0] = 1;
  // It is part of the heap, but its allocation is not counted.
  // CHECK-DAG: during,0,200,0,0
  char *during = malloc(200);
  memprof_start();
  // CHECK-DAG: after,1,300,300,300
  char *after = malloc(300);
  free(after);
  free(during);
  free((void *)across);
}
