// Calls out of instrumented code are counted by name, unless they are modelled or touch no data.
// RUN: %cc -O1 -g -fno-builtin -DOTHER_FILE -c %s -o %t.o
// RUN: %cc -O1 -g -fno-builtin %s %t.o -lm -o %t
// RUN: %run %t 2>&1 | xargs -d "\n" | FileCheck %s
// RUN: %costs %t.out Dr --by call | FileCheck %s --check-prefix=CALLBACK
// The commonest comes first: 30 calls, then 20.
// CHECK: Unseen {{.*}}accesses in 50 calls of rand, (through a pointer) Output
// Two elements take one comparison, which reads them and its return address.
// CALLBACK: main -> compare calls=10 Dr=30
#include <math.h>
#include <stdlib.h>
#include <string.h>

int instrumented(void);

#ifdef OTHER_FILE
int instrumented(void) { return 0; }
#else
static int (*volatile targets[])(void) = {rand, instrumented};
static volatile double sink;

static int compare(const void *left, const void *right) {
  return *(const int *)left - *(const int *)right;
}

int main(int argc, char **argv) {
  int pair[] = {2, 1};
  for (int round = 0; round < 10; round++)
    qsort(pair, 2, sizeof *pair, compare);
  for (int round = 0; round < 40; round++)
    sink = targets[round % 2]();
  for (int round = 0; round < 30; round++)
    sink = rand();
  for (int round = 0; round < 100; round++)
    sink = instrumented() + sin(sink) + strlen(argv[0]);
}
#endif
