// A semaphore keeps the threads from running at the same time, which must not matter.
// RUN: %cc -O1 -g -pthread %s -o %t && %run %t
// RUN: %table sharing --columns kind,object,lines,transfers > %t.rows
// RUN: FileCheck %s --match-full-lines < %t.rows && count 3 < %t.rows
// RUN: %memprof report sharing %t.out | FileCheck %s --check-prefix=BYTES
// RUN: env TABLES="sharing sharers" bash %S/../cache/Inputs/both-ways.sh %t
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

enum { ROUNDS = 100 };

// Each of the 200 stores could take the line from the other thread.
// CHECK-DAG: false,neighbours,1,200
_Alignas(64) volatile long neighbours[8];
// CHECK-DAG: true,common,1,200
_Alignas(64) volatile long common[8];
// None of these has a row: one is written once and then only read, and one has a line a thread.
_Alignas(64) volatile long constants[8], apart[2][8];

static sem_t started, turns[3];

__attribute__((noinline)) static void scribble(volatile long *cell) { *cell = 1; }

static void *work(void *argument) {
  long self = (long)argument;
  // Nor have these, which are the thread's own.
  long local[2], *block = malloc(2 * sizeof *block);
  sem_post(&started);
  sem_wait(&turns[self]);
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
  sem_post(&turns[self + 1]);
  return NULL;
}

int main(void) {
  pthread_t threads[2];
  sem_init(&started, 0, 0);
  for (int turn = 0; turn < 3; turn++)
    sem_init(&turns[turn], 0, 0);
  constants[0] = constants[1] = 1;
  for (long self = 0; self < 2; self++) {
    pthread_create(&threads[self], NULL, work, (void *)self);
    sem_wait(&started);
  }
  sem_post(&turns[0]);
  for (long self = 0; self < 2; self++)
    pthread_join(threads[self], NULL);
}
