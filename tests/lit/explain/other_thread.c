// What one thread used of a line is counted, even if it is another that next fetches the line.
// RUN: %cc -O2 -g -pthread %s -o %t && %run %t && %expect %t.out
#include <pthread.h>

enum { COUNT = 1 << 20 }; // four times LL
volatile long data[COUNT];

static void *read_all(void *unused) {
  for (long index = 0; index < COUNT; index += 8)
    (void)data[index]; // expect: LL used=12.5
  return unused;
}

int main(void) {
  for (long index = 0; index < COUNT; index++)
    data[index] = index; // expect: LL used=100
  pthread_t reader;
  pthread_create(&reader, 0, read_all, 0);
  pthread_join(reader, 0);
}
