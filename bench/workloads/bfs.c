// Breadth-first search of a random graph: irregular accesses that mostly miss.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { VERTICES = 1 << 19, DEGREE = 8 };

__attribute__((noinline)) static long search(const int *edges, int *depth, int *queue, int root) {
  long total = 0;
  int head = 0, tail = 0;
  for (int v = 0; v < VERTICES; v++)
    depth[v] = v == root ? 0 : -1;
  queue[tail++] = root;
  while (head < tail) {
    int v = queue[head++];
    total += depth[v];
    for (int e = 0; e < DEGREE; e++) {
      int w = edges[v * DEGREE + e];
      if (depth[w] < 0) {
        depth[w] = depth[v] + 1;
        queue[tail++] = w;
      }
    }
  }
  return total;
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 1;
  int *edges = malloc(sizeof(int) * VERTICES * DEGREE);
  int *depth = malloc(sizeof(int) * VERTICES), *queue = malloc(sizeof(int) * VERTICES);
  uint64_t state = 1;
  for (int e = 0; e < VERTICES * DEGREE; e++) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    edges[e] = (int)(state >> 33) % VERTICES;
  }
  long total = 0;
  for (int r = 0; r < 4 * rounds; r++)
    total += search(edges, depth, queue, r);
  printf("%ld\n", total);
  return 0;
}
