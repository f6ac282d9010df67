// Swapping the inner loops cures the misses, but makes each addition wait for the one before.
// RUN: %cc -O2 -g %s -o %t
// RUN: %define_fixes
// A column's 1,200 lines do not fit this LL, so the swap pays.
// RUN: export MEMPROF_LL=64K,16,64
// RUN: fixes alike | FileCheck %s --check-prefix=ALIKE
// ALIKE: reorder-loops {{.*}} misses, simulated
// One nest cannot model calls of such different shapes, so the gain would be a guess.
// RUN: fixes unlike | FileCheck %s --allow-empty --check-prefix=UNLIKE
// UNLIKE-NOT: reorder-loops
#include <string.h>

enum { ROWS = 1200, COLUMNS = 72 };
double product[ROWS][ROWS], factor[ROWS][COLUMNS];

__attribute__((noinline)) void update(int rows, int columns) {
  for (int i = 0; i < rows; i++)
    for (int k = 0; k < COLUMNS; k++)
      for (int j = 0; j < columns; j++)
        product[i][j] += factor[i][k] * factor[j][k];
}

int main(int argc, char **argv) {
  update(20, ROWS);
  if (!strcmp(argv[1], "unlike"))
    update(300, 100);
}
