// Threads 1, 2 and 3 start one after another, and wait. Each calls work once in each of three
// rounds. Thread 0 marks the start of each round, and only makes calls of its own before the first.
// RUN: export MEMPROF_SPILLS=0
// RUN: %cc -O2 -g -pthread %s -o %t
// RUN: try() { %run "$1" %t && %costs %t.out Dr | grep -x "work Dr=$2"; }

// RUN: try MEMPROF_THREADS=all 1100
// RUN: try MEMPROF_THREADS=main 200

// Each of the four threads counts its own second call.
// RUN: try MEMPROF_CONTROL=start:enter_func:work:count2,stop:exit_func:work 400
// RUN: count 8 < %t.out/control.log
// RUN: try MEMPROF_CONTROL=start:enter_func:work:count2:tid2 200
// RUN: grep -c '^tid: 2 .* Start$' %t.out/control.log | grep -x 1
// Only thread 0 sees the marks, so without bcast nobody else starts.
// RUN: try 'MEMPROF_CONTROL=start:ssc:2;start:enter_func:work:tid0' 200

// A broadcast reaches threads that are blocked before they run anything more, even outside a loop.
// RUN: try MEMPROF_CONTROL=start:ssc:2:bcast,stop:ssc:3:bcast 300
// RUN: count 2 < %t.out/control.log
// RUN: %costs %t.out Dw | grep -x 'worker Dw=3'
// It advances their chains too: all three then stop by themselves.
// RUN: try MEMPROF_CONTROL=start:ssc:1:bcast,stop:exit_func:work:count2 600
// Threads that do not exist yet inherit it.
// RUN: try MEMPROF_CONTROL=start:enter_func:work:count2:bcast,stop:ssc:2:bcast 400
// Three threads race to this one, and one fires it.
// RUN: try MEMPROF_CONTROL=threadid:enter_func:work:count3:bcast 1100
// RUN: count 1 < %t.out/control.log

// A reset is of one thread unless it is broadcast.
// RUN: try MEMPROF_CONTROL=stats-reset:ssc:3 900
// RUN: try MEMPROF_CONTROL=stats-reset:ssc:3:bcast 300
// RUN: %costs %t.out Dw | grep -x 'worker Dw=3'
#include "Inputs/work.h"

#include <pthread.h>
#include <semaphore.h>

enum { WORKERS = 3, ROUNDS = 3 };

static pthread_barrier_t barrier;
static sem_t started;
static volatile _Thread_local int rounds_begun;

static void *worker(void *unused) {
  sem_post(&started);
  for (int round = 1; round <= ROUNDS; round++) {
    pthread_barrier_wait(&barrier);
    rounds_begun = round;
    work();
    pthread_barrier_wait(&barrier);
  }
  return unused;
}

int main(void) {
  work();
  work();
  pthread_t threads[WORKERS];
  pthread_barrier_init(&barrier, NULL, WORKERS + 1);
  sem_init(&started, 0, 0);
  for (int i = 0; i < WORKERS; i++) {
    pthread_create(&threads[i], NULL, worker, NULL);
    sem_wait(&started);
  }
  for (int round = 1; round <= ROUNDS; round++) {
    memprof_mark(round);
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
  }
  for (int i = 0; i < WORKERS; i++)
    pthread_join(threads[i], NULL);
  return 0;
}
