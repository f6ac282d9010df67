// Waiting for other threads is not work that went unseen, even where they spin.
// RUN: %cc -O1 -g -pthread %s -o %t && %run %t
// RUN: memprof report unseen-time %t.out -f csv --columns callee,untimed,cycles | FileCheck %s
// CHECK-DAG: pthread_spin_lock,10000,0
// CHECK-DAG: pthread_barrier_wait,10000,0
#include <pthread.h>

int main(void) {
  pthread_spinlock_t lock;
  pthread_barrier_t barrier;
  pthread_spin_init(&lock, PTHREAD_PROCESS_PRIVATE);
  pthread_barrier_init(&barrier, NULL, 1);
  for (int round = 0; round < 10000; round++) {
    pthread_spin_lock(&lock);
    pthread_barrier_wait(&barrier);
    pthread_spin_unlock(&lock);
  }
}
