// Thousands of short threads, eight at a time, are counted exactly and leave no memory behind.
// RUN: %cc %guest_flags %s -o %t
// RUN: %observe %t 2000 | FileCheck %s -DREADS=200000
// RUN: %observe %all %t 400 | FileCheck %s -DREADS=40000
// CHECK:      status 0
// CHECK-NEXT: out: exited with status 0; work [[READS]]{{$}}
#include "work.h"

#include <pthread.h>

enum { AT_ONCE = 8 };

static void *run(void *unused) {
  work(100);
  return unused;
}

static void run_threads(int count) {
  for (; count > 0; count -= AT_ONCE) {
    pthread_t threads[AT_ONCE];
    for (int index = 0; index < AT_ONCE; index++)
      REQUIRE(pthread_create(&threads[index], NULL, run, NULL) == 0);
    for (int index = 0; index < AT_ONCE; index++)
      pthread_join(threads[index], NULL);
  }
}

static long resident_pages(void) {
  long size, resident;
  FILE *file = fopen("/proc/self/statm", "r");
  REQUIRE(fscanf(file, "%ld %ld", &size, &resident) == 2);
  fclose(file);
  return resident;
}

int main(int argc, char **argv) {
  int half = atoi(argv[1]) / 2;
  run_threads(half);
  long before = resident_pages();
  run_threads(half);
  // Less than a page for each thread, and 8 MiB for the luck of how many overlap.
  REQUIRE(resident_pages() - before < half + 2048);
}
