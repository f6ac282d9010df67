// REQUIRES: openmp
// RUN: for level in -O0 -O2; do %cc $level -g -fopenmp %s -o %t && %run %t \
// RUN:   && %table functions --columns name | FileCheck %s --implicit-check-not=omp_ \
// RUN:   || exit 1; done
volatile long cells[100];

__attribute__((noinline)) long sweep(void) {
  // CHECK-DAG: sweep::{OpenMP region#1}
#pragma omp parallel for num_threads(2)
  for (int index = 0; index < 100; index++)
    cells[index] = index;

  long sum = 0;
  // CHECK-DAG: sweep::{OpenMP region#2}
#pragma omp parallel num_threads(2) reduction(+ : sum)
  {
    sum += cells[1];
    // CHECK-DAG: sweep::{OpenMP task#1}
#pragma omp task
    cells[0] = 1;
  }
  return sum;
}

int main(void) { return sweep() != 2; }
