// RUN: %cc -O2 -g -pthread %s -o %t && %findings | tr -s '\n ' ' ' | FileCheck %s
// RUN: %cc -O2 -g -pthread %s -o %t -DFIXED && %findings | FileCheck %s --check-prefix=FIXED
// FIXED: No findings
#include <pthread.h>

enum { ITEMS = 50000 };

// One thread only reads, and neither runs while the other does.
_Alignas(64) struct {
  volatile long produced;
#ifdef FIXED
  _Alignas(64)
#endif
      volatile long limit;
} queue;

static void *produce(void *unused) {
  // CHECK:      1. False sharing between threads up to 50,000 transfers
  // CHECK-SAME: false-sharing.c:[[@LINE+5]] in produce
  // CHECK-SAME: data queue
  // CHECK-SAME: thread 1 writes bytes 0-7 50,000 times and thread 2 reads bytes 8-15 50,000 times
  // CHECK-SAME: pad by 56 B
  for (long item = 0; item < ITEMS; item++)
    queue.produced = item;
  return unused;
}

static void *check(void *unused) {
  for (long item = 0; item < ITEMS && item < queue.limit; item++) {
  }
  return unused;
}

int main(void) {
  queue.limit = ITEMS;
  pthread_t thread;
  pthread_create(&thread, NULL, produce, NULL);
  pthread_join(thread, NULL);
  pthread_create(&thread, NULL, check, NULL);
  pthread_join(thread, NULL);
}
