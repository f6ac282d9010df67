// REQUIRES: openmp
// RUN: %cc %guest_flags -fopenmp %s -o %t
// RUN: %observe %t | FileCheck %s
// RUN: %observe %all %preloaded %t | FileCheck %s
// 1000 iterations of 100 reads, then 50 tasks of 1.
// CHECK:      status 0
// CHECK-NEXT: out: exited with status 0; work 100050
#include "work.h"

int main(void) {
  long sum = 0;
#pragma omp parallel for num_threads(4) schedule(static, 7) reduction(+ : sum)
  for (int index = 0; index < 1000; index++) {
    work(100);
    sum += index;
  }
  REQUIRE(sum == 499500);
#pragma omp parallel num_threads(4)
#pragma omp single
  for (int index = 0; index < 50; index++)
#pragma omp task
    work(1);
}
