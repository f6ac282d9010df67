// Loops that are handed over whole give the same results as when each access is followed.
// RUN: %cc -g -O2 -no-pie %s -o %t
// RUN: for shortcuts in 0 1; do \
// RUN:   %run MEMPROF_ANALYSES=workingset,patterns,footprint MEMPROF_INTERVAL=20000 MEMPROF_SHORTCUTS=$shortcuts %t; \
// RUN:   for table in workingset timeline patterns footprint; do \
// RUN:     %memprof report $table %t.out -f csv | sort; \
// RUN:   done > %t.$shortcuts; \
// RUN: done
// RUN: diff %t.0 %t.1 && grep -q sequential-strided %t.1
// clang-format off

enum { N = 300 };
double grid[N][N], next[N][N], total;
char bytes[N * N];
volatile int size = N;

int main(void) {
  int n = size;
  for (int i = 1; i < n - 1; i += 3) {
    for (int j = 1; j < n - 1; j++)
      next[i][j] = grid[i - 1][j] + grid[i][j - 1] + grid[i][j + 1];
    for (int j = n - 1; j >= i / 2; j--)
      grid[j][i] += next[i][j];
    for (int j = 0; j < n; j++)
      total += bytes[j * (i % 70)] + bytes[N * N - 1 - 5 * j];
  }
  return total != 0;
}
