// Threads that come to a site by the same calls share a context, and another may free the blocks.
// RUN: %cc -O1 -g -pthread %s -o %t && %run %t
// RUN: %memprof report heap-contexts %t.out --format csv \
// RUN:   --columns object,blocks,peak,at_end,never_read,never_written | FileCheck %s
#include <pthread.h>
#include <stdlib.h>

enum { THREADS = 4, EACH = 500 };

// Each has two words: its thread writes the first, and main reads it.
// CHECK: {{^}}messages,2000,32000,0,16000,16000
volatile long *messages[THREADS][EACH];

static void *produce(void *number) {
  for (int index = 0; index < EACH; index++) {
    messages[(long)number][index] = malloc(2 * sizeof(long));
    *messages[(long)number][index] = index;
  }
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  for (long number = 0; number < THREADS; number++)
    pthread_create(&threads[number], NULL, produce, (void *)number);
  for (int number = 0; number < THREADS; number++)
    pthread_join(threads[number], NULL);
  for (int number = 0; number < THREADS; number++) {
    for (int index = 0; index < EACH; index++) {
      (void)*messages[number][index];
      free((void *)messages[number][index]);
    }
  }
}
