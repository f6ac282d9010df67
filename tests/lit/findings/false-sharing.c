// RUN: %cc -O2 -g -pthread %s -o %t && %findings | tr -s '\n ' ' ' | FileCheck %s
// RUN: %cc -O2 -g -pthread %s -o %t -DFIXED && %findings | FileCheck %s --check-prefix=FIXED
// FIXED: No findings
#include <pthread.h>
#include <semaphore.h>

enum { ITEMS = 50000 };

// One thread only reads, and only a semaphore keeps it from running beside the other.
_Alignas(64) struct {
  volatile long produced;
#ifdef FIXED
  _Alignas(64)
#endif
      volatile long limit;
} queue;

static sem_t produced_all;

static void *produce(void *unused) {
  // CHECK:      1. False sharing between threads up to 50,000 transfers
  // CHECK-SAME: false-sharing.c:[[@LINE+5]] in produce
  // CHECK-SAME: data queue
  // CHECK-SAME: thread 1 writes bytes 0-7 (50,000 times) and thread 2 reads bytes 8-15 (50,000 times)
  // CHECK-SAME: pad by 56 B
  for (long item = 0; item < ITEMS; item++)
    queue.produced = item;
  sem_post(&produced_all);
  return unused;
}

static void *check(void *unused) {
  for (long item = 0; item < ITEMS && item < queue.limit; item++) {
  }
  return unused;
}

int main(void) {
  queue.limit = ITEMS;
  sem_init(&produced_all, 0, 0);
  pthread_t producer, checker;
  pthread_create(&producer, NULL, produce, NULL);
  sem_wait(&produced_all);
  pthread_create(&checker, NULL, check, NULL);
  pthread_join(checker, NULL);
  pthread_join(producer, NULL);
}
