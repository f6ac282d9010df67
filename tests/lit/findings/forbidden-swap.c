// RUN: %cc -O2 -g %s -o %t && %findings | tr -s '\n ' ' ' | FileCheck %s
// RUN: env MEMPROF_ANALYSES=causes %findings | tr -s '\n ' ' ' | FileCheck %s --check-prefix=BLIND
// BLIND: to check that no dependence forbids it, run
enum { ROWS = 1500, COLUMNS = 72 };
long cost[ROWS][COLUMNS];

int main(void) {
  // Each cell needs the one below it in the previous column, which a swap would compute too late.
  // CHECK: swap the loops at lines [[@LINE+2]] and [[@LINE+3]];
  // CHECK-SAME: a dependence on cost that the loop at line [[@LINE+1]] carries may forbid it
  for (int column = 1; column < COLUMNS; column++)
    for (int row = 0; row < ROWS - 1; row++)
      cost[row][column] = cost[row + 1][column - 1] + row;
}
