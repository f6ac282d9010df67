// Threads that write interleaved elements share falsely, though each later reads the other's.
// REQUIRES: openmp
// RUN: %cc -O1 -g -fopenmp %s -o %t && %run MEMPROF_ANALYSES=sharing KMP_BLOCKTIME=0 %t
// RUN: %memprof report sharing %t.out -f csv --columns kind,object \
// RUN:   | FileCheck %s --implicit-check-not=true,cells
// CHECK: false,cells
enum { COUNT = 4096 };
_Alignas(64) volatile long cells[COUNT];

int main(void) {
  long sum = 0;
#pragma omp parallel for num_threads(2) schedule(static, 1)
  for (int index = 0; index < COUNT; index++)
    cells[index] = 1;
#pragma omp parallel for num_threads(2) reduction(+ : sum)
  for (int index = 0; index < COUNT; index++)
    sum += cells[index];
  return sum != COUNT;
}
