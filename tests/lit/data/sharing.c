// The threads never run at the same time, which must not matter.
// RUN: %cc -O1 -g -pthread %s -o %t && %run %t
// RUN: %table sharing --columns kind,object,lines,transfers > %t.rows
// RUN: FileCheck %s --match-full-lines < %t.rows && count 3 < %t.rows
// RUN: %memprof report sharing %t.out | FileCheck %s --check-prefix=BYTES
// RUN: env TABLES="sharing sharers" bash %S/../cache/Inputs/both-ways.sh %t
#include <pthread.h>
#include <stdlib.h>

enum { ROUNDS = 100 };

// Each of the 200 stores could take the line from the other thread.
// CHECK-DAG: false,neighbours,1,200
_Alignas(64) volatile long neighbours[8];
// CHECK-DAG: true,common,1,200
_Alignas(64) volatile long common[8];
// None of these has a row: one is written once and then only read, and one has a line a thread.
_Alignas(64) volatile long constants[8], apart[2][8];

__attribute__((noinline)) static void scribble(volatile long *cell) { *cell = 1; }

static void *work(void *argument) {
  long self = (long)argument;
  // Nor have these, although the second thread may get the addresses that the first one had.
  long local[2], *block = malloc(2 * sizeof *block);
  for (int round = 0; round < ROUNDS; round++) {
    // BYTES-DAG: thread 1 writes bytes 0-7 of the line (neighbours) 100 times at sharing.c:[[@LINE+2]]
    // BYTES-DAG: thread 2 writes bytes 8-15 of the line (neighbours) 100 times at sharing.c:[[@LINE+1]]
    neighbours[self] = round;
    common[0] = round;
    apart[self][0] = constants[self];
    scribble(&local[self]);
    scribble(&block[self]);
  }
  free(block);
  return NULL;
}

int main(void) {
  pthread_t thread;
  for (long self = 0; self < 2; self++) {
    constants[self] = self;
    pthread_create(&thread, NULL, work, (void *)self);
    pthread_join(thread, NULL);
  }
}
