// The default run tries changes on a model of each nest.
// RUN: %cc -O2 -g %s -o %t
// RUN: %define_fixes
// RUN: fixes columns product triangle wavefront rows | FileCheck %s
// The gain that it promises is the one that the change then gives.
// RUN: %run MEMPROF_ANALYSES= %t columns && mv %t.out %t.before && %run MEMPROF_ANALYSES= %t swapped
// RUN: %python %S/Inputs/compare_gain.py %memprof %t.before %t.out
#include <stdlib.h>
#include <string.h>

#define TEST __attribute__((noinline)) static void
enum { ROWS = 1500, COLUMNS = 72, SIDE = 600 };
float grid[ROWS][COLUMNS], left[4][SIDE], right[SIDE][SIDE], result[4][SIDE];

// The stride is the source's, though the loop is unrolled. Each access misses, and then one in 16.
// CHECK: loop-order:[[@LINE+6]] grid reorder-loops order=[[@LINE+5]],[[@LINE+4]]
// CHECK-SAME: split_first=False legal=yes {{.*}} steps 288 B {{.*}} to get the order row, column;
// CHECK-SAME: misses, simulated
TEST columns(void) {
  for (int column = 0; column < COLUMNS; column++)
    for (int row = 0; row < ROWS; row++)
      grid[row][column] = grid[row][column] * 2 + 1;
}

TEST swapped(void) {
  for (int row = 0; row < ROWS; row++)
    for (int column = 0; column < COLUMNS; column++)
      grid[row][column] = grid[row][column] * 2 + 1;
}

// CHECK-NEXT: loop-order:{{[0-9]+}} right reorder-loops {{.*}} split_first=True legal=yes
// CHECK-SAME: give sum an array element for each iteration {{.*}} to get the order {{(i, )?}}k, j;
TEST product(void) {
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < SIDE; j++) {
      float sum = 0;
      for (int k = 0; k < SIDE; k++)
        sum += left[i][k] * right[k][j];
      result[i][j] = sum;
    }
}

// CHECK-NEXT: loop-order:{{[0-9]+}} right reorder-loops {{.*}} legal=yes {{.*}} rewriting the bounds
TEST triangle(int side) {
  for (int column = 0; column < side; column++)
    for (int row = column; row < side; row++)
      right[row][column] = right[row][column] * 2 + 1;
}

// Each cell needs the one below it in the previous column, which a swap would compute too late.
// CHECK-NEXT: loop-order:{{[0-9]+}} grid reorder-loops {{.*}} legal=no {{.*}} store grid transposed
TEST wavefront(void) {
  for (int column = 1; column < COLUMNS; column++)
    for (int row = 0; row < ROWS - 1; row++)
      grid[row][column] = grid[row + 1][column - 1] + 1;
}

// The rows' addresses are loaded, and turn out to be evenly spaced.
// CHECK-NEXT: loop-order:{{.*}} reorder-loops {{.*}} legal=yes {{.*}} misses, simulated
TEST rows(float **starts, int count) {
  for (int column = 0; column < COLUMNS; column++)
    for (int row = 0; row < count; row++)
      starts[row][column] = starts[row][column] * 2 + 1;
}

int main(int argc, char **argv) {
  static float *starts[ROWS];
  if (!strcmp(argv[1], "columns"))
    columns();
  if (!strcmp(argv[1], "swapped"))
    swapped();
  if (!strcmp(argv[1], "product"))
    product();
  if (!strcmp(argv[1], "triangle"))
    triangle(SIDE + 2 - argc);
  if (!strcmp(argv[1], "wavefront"))
    wavefront();
  if (!strcmp(argv[1], "rows")) {
    for (int row = 0; row < ROWS; row++)
      starts[row] = grid[row];
    rows(starts, ROWS + 2 - argc);
  }
}
