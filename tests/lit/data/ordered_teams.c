// OpenMP's regions and barriers order threads too.
// REQUIRES: openmp
// RUN: %cc -O2 -g -fopenmp %s -o %t
// RUN: for analyses in sharing explain; do \
// RUN:   %run MEMPROF_ANALYSES=$analyses LD_LIBRARY_PATH=$LIBRARY_PATH %t && \
// RUN:   %table sharing --columns object,kind,transfers | %python %S/Inputs/sharing.py | diff - <(echo together false) || exit; \
// RUN: done
#include <omp.h>

#define LINE(name) static _Alignas(64) volatile long name[8]
LINE(together);
LINE(by_region);
LINE(by_barrier);
LINE(between_regions);
LINE(critical);

__attribute__((noinline)) static void hammer(volatile long *cell) {
  for (int write = 0; write < 100000; write++)
    *cell = write;
}

int main(void) {
  for (int turn = 0; turn < 2; turn++) {
    hammer(&between_regions[0]);
#pragma omp parallel num_threads(2)
    {
      int self = omp_get_thread_num();
      hammer(&together[self]);
      if (self == turn)
        hammer(&by_region[self]);
      if (self == 1)
        hammer(&between_regions[1]);
      if (self == 0)
        hammer(&by_barrier[0]);
#pragma omp barrier
      if (self == 1)
        hammer(&by_barrier[1]);
#pragma omp critical
      hammer(&critical[self]);
    }
  }
}
