// Resolvers run before any constructor, and in a static program before there is thread-local
// storage. What they do is not counted, and the report says so.
// RUN: export MEMPROF_SPILLS=0
// RUN: %each_level %cc -Wl,-z,now
// RUN: env LEVELS=2 %each_level memprof-cc -static
#include <stdio.h>

static volatile long cells[100];

// CHECK-DAG: sum Dr=100 Dw=0
__attribute__((noinline)) long sum(int count) {
  long total = 0;
  for (int i = 0; i < count; i++)
    total += cells[i];
  return total;
}

// CHECK-DAG: main -> chosen calls=1 Dr=0 Dw=1
static long chosen(void) { return cells[0] = 42; }
long (*resolve(void))(void) { return sum(50) == 0 ? chosen : NULL; }
long answer(void) __attribute__((ifunc("resolve")));

// CHECK-DAG: main -> cloned{{.*}} calls=1 Dr=1 Dw=0
__attribute__((target_clones("avx2", "default"))) long cloned(void) { return cells[0]; }

int main(void) {
  long first = answer();
  printf("%ld %ld %ld\n", first, cloned(), sum(100));
  return 0;
}
// CHECK-DAG: 42 42 42
