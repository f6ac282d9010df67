// Lines change hands only where threads could run side by side, whatever the schedule was.
// RUN: %cc -O2 -g -pthread %s -o %t
// RUN: %run %t && %table sharing --columns object,kind,transfers | %python %S/Inputs/sharing.py > %t.exact
// RUN: FileCheck %s --match-full-lines < %t.exact && count 3 < %t.exact
// RUN: %run MEMPROF_ANALYSES=explain %t && %table sharing --columns object,kind,transfers | %python %S/Inputs/sharing.py | diff %t.exact -
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

enum { WRITES = 200000, PHASES = 30 };
#define LINE(name) static _Alignas(64) volatile long name[8]

// A semaphore only happens to order these, and a short hold of a lock orders nothing.
// CHECK-DAG: scheduled false
// CHECK-DAG: locked_briefly true
// CHECK-DAG: same_phase false
LINE(scheduled);
LINE(locked_briefly);
LINE(same_phase);
// The threads of these take turns.
LINE(joined);
LINE(before_creation);
LINE(locked_long);
LINE(other_phase);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t barrier;
static sem_t turns[2], handed_back;
static volatile long *volatile handed;

__attribute__((noinline)) static void hammer(volatile long *cell, int writes) {
  for (int write = 0; write < writes; write++)
    *cell = write;
}

// Without memprof, this call would be a jump.
__attribute__((noinline)) static void take_lock(void) { pthread_mutex_lock(&lock); }

static void *work_alone(void *self) {
  hammer(&joined[(long)self], WRITES);
  return NULL;
}

static void *work_together(void *argument) {
  long self = (long)argument;
  sem_wait(&turns[self]);
  hammer(&scheduled[self], WRITES);
  hammer(&before_creation[1], self ? 0 : WRITES);
  for (int write = 0; write < WRITES; write++) {
    pthread_mutex_lock(&lock);
    locked_briefly[0] = write;
    pthread_mutex_unlock(&lock);
  }
  take_lock();
  hammer(&locked_long[self], WRITES);
  pthread_mutex_unlock(&lock);
  // Each gets a block of its own, at the address of the other's.
  hammer(&handed[self], WRITES);
  sem_post(&handed_back);

  // One phase in three is a thread's own.
  for (int phase = 0; phase < PHASES; phase++) {
    pthread_barrier_wait(&barrier);
    if (phase % 3 == 2)
      hammer(&same_phase[self], WRITES / 10);
    else if (phase % 3 == self)
      hammer(&other_phase[self], WRITES / 10);
  }
  return NULL;
}

int main(void) {
  pthread_t threads[2];
  for (long self = 0; self < 2; self++) {
    pthread_create(&threads[self], NULL, work_alone, (void *)self);
    pthread_join(threads[self], NULL);
  }
  hammer(&before_creation[0], WRITES);
  pthread_barrier_init(&barrier, NULL, 2);
  sem_init(&handed_back, 0, 0);
  for (long self = 0; self < 2; self++) {
    sem_init(&turns[self], 0, 0);
    pthread_create(&threads[self], NULL, work_together, (void *)self);
  }
  for (long self = 0; self < 2; self++) {
    handed = malloc(2 * sizeof *handed);
    sem_post(&turns[self]);
    sem_wait(&handed_back);
    free((void *)handed);
  }
  for (long self = 0; self < 2; self++)
    pthread_join(threads[self], NULL);
}
