// errno, the rounding mode and the floating-point flags survive every trip into the runtime, and
// the runtime's own arithmetic does not trap.
// RUN: %cc %guest_flags %s -lm -o %t
// RUN: %observe %t | FileCheck %s
// RUN: %observe MEMPROF_ANALYSES=all,trace %preloaded %t | FileCheck %s
// CHECK:      status 0
// CHECK-NEXT: out: exited with status 0; work 100
#include "work.h"

#include <errno.h>
#include <fenv.h>
#include <memprof/memprof.h>
#include <pthread.h>
#include <string.h>

static volatile char data[1 << 22];

static void *disturb(void *unused) {
  feclearexcept(FE_ALL_EXCEPT);
  fesetround(FE_UPWARD);
  feenableexcept(FE_ALL_EXCEPT);
  *(volatile int *)&errno = 1234;
  for (size_t index = 0; index < sizeof data; index += 64)
    data[index]++;
  char *volatile copy = strdup("text");
  free(copy);
  memprof_dump("midway");
  REQUIRE(*(volatile int *)&errno == 1234);
  REQUIRE(!fetestexcept(FE_ALL_EXCEPT) && fegetround() == FE_UPWARD);
  REQUIRE(fegetexcept() == FE_ALL_EXCEPT);
  return unused;
}

int main(void) {
  REQUIRE(*(volatile int *)&errno == 0 && !fetestexcept(FE_ALL_EXCEPT));
  pthread_t thread;
  free(strdup("the heap is ready"));
  disturb(NULL);
  pthread_create(&thread, NULL, disturb, NULL);
  pthread_join(thread, NULL);
  work(100);
}
