// Moving two threads' counters apart changes hardly a miss, so diff shows the transfers.
// RUN: %cc -O1 -g -pthread -DAPART=8 %s -o %t && MEMPROF_OUT=%t.near %t
// RUN: %cc -O1 -g -pthread -DAPART=128 %s -o %t && MEMPROF_OUT=%t.far %t
// RUN: memprof diff %t.near %t.far | FileCheck %s
// CHECK: -100.0% transfers
// RUN: memprof diff %t.near %t.far --threshold 1000 | grep 'D1 misses'
#include <pthread.h>

static _Alignas(128) volatile long counters[256 / sizeof(long)];

static void *count(void *counter) {
  for (int turn = 0; turn < 100000; turn++)
    ++*(volatile long *)counter;
  return NULL;
}

int main(void) {
  pthread_t first, second;
  pthread_create(&first, NULL, count, (void *)counters);
  pthread_create(&second, NULL, count, (void *)&counters[APART / sizeof(long)]);
  return pthread_join(first, NULL) || pthread_join(second, NULL);
}
