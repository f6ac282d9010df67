// Work before a reset stays forgotten when a new thread takes over a finished one's state.
// RUN: %cc %guest_flags %s -o %t
// RUN: %observe %t | FileCheck %s
// CHECK:      status 0
// CHECK-NEXT: out: exited with status 0; work 300{{$}}
#include "work.h"

#include <memprof/memprof.h>
#include <pthread.h>

enum { THREADS = 300 };

static void *run(void *reads) {
  work(*(int *)reads);
  return NULL;
}

static void run_threads(int reads) {
  for (int index = 0; index < THREADS; index++) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, run, &reads) == 0);
    pthread_join(thread, NULL);
  }
}

int main(void) {
  run_threads(100);
  memprof_reset();
  run_threads(1);
}
