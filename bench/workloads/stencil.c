// Five-point Jacobi sweeps over two grids that do not fit the first-level cache.
#include <stdio.h>
#include <stdlib.h>

enum { N = 700 };
static double current[N][N], next[N][N];

__attribute__((noinline)) static void sweep(double (*from)[N], double (*to)[N]) {
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < N - 1; j++)
      to[i][j] =
          0.2 * (from[i][j] + from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]);
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 1;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      current[i][j] = next[i][j] = (i * 31 + j * 17) % 101;
  for (int r = 0; r < 80 * rounds; r++) {
    sweep(current, next);
    sweep(next, current);
  }
  printf("%.4f\n", current[N / 2][N / 2]);
  return 0;
}
