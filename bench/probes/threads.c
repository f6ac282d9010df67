// threads COUNT PASSES: each thread does the same work on 2 MB of its own, streaming through one
// half and updating random places in the other. Nothing is shared, so any waiting is the
// profiler's.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORDS = 1 << 17, MOST_THREADS = 64 };

static int passes;
static pthread_barrier_t all_alive;

static void *work(void *unused) {
  uint64_t *stream = calloc(WORDS, sizeof *stream), *table = calloc(WORDS, sizeof *table);
  uint64_t state = 1;
  for (int pass = 0; pass < passes; pass++)
    for (int i = 0; i < WORDS; i++) {
      state = state * 6364136223846793005u + 1442695040888963407u;
      stream[i] += table[state >> 47]++;
    }
  pthread_barrier_wait(&all_alive);
  return (void *)stream[WORDS - 1];
}

int main(int argc, char **argv) {
  int count = argc == 3 ? atoi(argv[1]) : 0;
  if (count < 1 || count > MOST_THREADS)
    return 2;
  passes = atoi(argv[2]);

  pthread_t threads[MOST_THREADS];
  pthread_barrier_init(&all_alive, NULL, count);
  for (int i = 0; i < count; i++)
    if (pthread_create(&threads[i], NULL, work, NULL))
      return 1;
  uintptr_t total = 0;
  for (int i = 0; i < count; i++) {
    void *result;
    pthread_join(threads[i], &result);
    total += (uintptr_t)result;
  }
  printf("%ju\n", (uintmax_t)total);
  return 0;
}
