// The optimiser hoists the load of `*scale` out of the inner loop, and drops its position. It must
// not be charged to the accessor before it, which touches no memory.
// RUN: %cc -O2 -fno-vectorize -fno-unroll-loops -g %s -o %t && %run %t
// RUN: %table touches --columns line,object,Dr | FileCheck %s --implicit-check-not=scales
enum { ROWS = 100 };

long cells[8 * ROWS], scales[ROWS];

static long *row_of(long *all, long row) { return &all[8 * row]; }

__attribute__((noinline)) void fill(long *restrict all, const long *restrict scale, int width) {
  // CHECK: {{^}}[[@LINE+1]],scales,100
  for (long row = 0; row < ROWS; row++) {
    long *cell = row_of(all, row);
    int column = 0;
    do
      cell[column] = scale[row] * column;
    while (++column < width);
  }
}

int main(int argc, char **argv) {
  (void)argv;
  fill(cells, scales, 7 + argc);
}
