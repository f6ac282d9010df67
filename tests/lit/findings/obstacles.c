// What forbids a swap shows in a default run, even if no dependence in memory does.
// RUN: %cc -O2 -g %s -o %t
// RUN: %define_fixes
// RUN: fixes hashed searched | FileCheck %s
#include <string.h>

#define TEST __attribute__((noinline)) static void
enum { ROWS = 1500, COLUMNS = 72 };
unsigned grid[ROWS][COLUMNS];
static volatile unsigned sink;

// CHECK: loop-order:{{.*}} legal=no {{.*}} a dependence on hash forbids
TEST hashed(void) {
  unsigned hash = 1;
  for (int column = 0; column < COLUMNS; column++)
    for (int row = 0; row < ROWS; row++)
      hash = hash * 31 + grid[row][column];
  sink = hash;
}

// CHECK-NEXT: loop-order:{{.*}} legal=no {{.*}} the early exit from {{.*}} forbids
TEST searched(void) {
  for (int column = 0; column < COLUMNS; column++)
    for (int row = 0; row < ROWS; row++) {
      if (grid[row][column] > 1)
        break;
      grid[row][column] = 1;
    }
}

int main(int argc, char **argv) {
  grid[ROWS - 1][0] = 2;
  if (!strcmp(argv[argc - 1], "hashed"))
    hashed();
  else
    searched();
}
