/* Leaves set-up out of the profile, and compares two ways to add up a matrix.
 *
 *   clang -O2 -g -Iinclude -fpass-plugin=build/lib/memprof.so examples/regions.c -o regions
 *   ./regions && build/bin/memprof report tree
 */
#include <memprof/memprof.h>

#include <stdio.h>

enum { SIDE = 512 };

static _Alignas(64) double matrix[SIDE][SIDE];

int main(void) {
  memprof_stop();
  for (int row = 0; row < SIDE; row++)
    for (int column = 0; column < SIDE; column++)
      matrix[row][column] = row + column;
  memprof_start();

  double by_rows = 0;
  memprof_region_begin("by rows");
  for (int row = 0; row < SIDE; row++)
    for (int column = 0; column < SIDE; column++)
      by_rows += matrix[row][column];
  memprof_region_end();

  double by_columns = 0;
  memprof_region_begin("by columns");
  for (int column = 0; column < SIDE; column++)
    for (int row = 0; row < SIDE; row++)
      by_columns += matrix[row][column];
  memprof_region_end();

  printf("%.0f %.0f\n", by_rows, by_columns);
  return 0;
}
