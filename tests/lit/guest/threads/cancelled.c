// Asynchronous cancellation usually finds its thread in the runtime.
// RUN: %cc %guest_flags %s -o %t
// RUN: %observe %t | FileCheck %s
// RUN: %observe %all %preloaded %t | FileCheck %s
// The clean-up handler of each of 10 threads makes 100 reads.
// CHECK:      status 0
// CHECK-NEXT: out: exited with status 0; work 1000
#include "work.h"

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

static volatile char data[1 << 20];
static sem_t started;

static void clean_up(void *unused) { work(100); }

static void *run(void *unused) {
  pthread_cleanup_push(clean_up, NULL);
  pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
  sem_post(&started);
  for (size_t index = 0;; index += 64)
    data[index % sizeof data]++;
  pthread_cleanup_pop(0);
}

int main(void) {
  sem_init(&started, 0, 0);
  for (int round = 0; round < 10; round++) {
    pthread_t thread;
    void *result;
    pthread_create(&thread, NULL, run, NULL);
    sem_wait(&started);
    usleep(500);
    pthread_cancel(thread);
    REQUIRE(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
  }
}
