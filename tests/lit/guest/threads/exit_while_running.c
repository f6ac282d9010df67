// One thread ends the run while three are busy. The first to end it decides the status.
// RUN: %cc %guest_flags %s -o %t
// RUN: for how in exit _exit abort together; do %observe %all %t $how; done | FileCheck %s
// RUN: for how in exit _exit abort together; do %observe %t $how; done | FileCheck %s
// Each of the four makes 100 reads before the barrier.
// CHECK:      status 3
// CHECK-NEXT: out: exited with status 3; work 400
// CHECK:      status 4
// CHECK-NEXT: out: called _exit with status 4; work 400
// CHECK:      signal SIGABRT
// CHECK-NEXT: out: killed by SIGABRT; work 400
// CHECK:      status [[#STATUS:]]
// CHECK-NEXT: out: called _exit with status [[#STATUS]]; work 400
#include "work.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum { THREADS = 4 };

static pthread_barrier_t started;
static const char *how;
static volatile char data[THREADS][1 << 20];

static void *run(void *argument) {
  long number = (long)argument;
  work(100);
  pthread_barrier_wait(&started);
  if (!strcmp(how, "together"))
    _exit(10 + (int)number);
  while (number)
    for (size_t index = 0; index < sizeof *data; index += 64)
      data[number][index]++;
  if (!strcmp(how, "exit"))
    exit(3);
  if (!strcmp(how, "_exit"))
    _exit(4);
  abort();
}

int main(int argc, char **argv) {
  how = argv[1];
  pthread_barrier_init(&started, NULL, THREADS);
  pthread_t thread;
  for (long number = 0; number < THREADS; number++)
    pthread_create(&thread, NULL, run, (void *)number);
  for (;;)
    pause();
}
