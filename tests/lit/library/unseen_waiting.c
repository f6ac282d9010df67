// Waiting for other threads is not work that went unseen, even where they spin.
// RUN: %cc -O1 -g -pthread %s -o %t && %run %t
// RUN: memprof report unseen-time %t.out -f csv --columns callee | FileCheck %s --implicit-check-not=spin_lock --implicit-check-not=barrier_wait
// CHECK: pthread_barrier_init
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
