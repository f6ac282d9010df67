// Dense matrix product in i-k-j order: vectorised streams over three arrays.
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static void multiply(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 1, n = 500;
  double *a = malloc(sizeof *a * n * n), *b = malloc(sizeof *b * n * n),
         *c = malloc(sizeof *c * n * n);
  for (int i = 0; i < n * n; i++) {
    a[i] = i % 7;
    b[i] = i % 5;
    c[i] = i % 3;
  }
  for (int r = 0; r < 2 * rounds; r++)
    multiply(n, a, b, c);
  printf("%.0f\n", c[n * n / 2]);
  return 0;
}
