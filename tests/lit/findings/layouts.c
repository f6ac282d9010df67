// The kinds that are about a struct, an allocation, an index or an alignment, in a default run.
// RUN: %cc -O2 -g %s -o %t
// RUN: %define_fixes
// RUN: fixes padded scattered prefetched large small split aligned bisection | FileCheck %s
#include <stdlib.h>
#include <string.h>

#define TEST __attribute__((noinline)) static void
static volatile unsigned long sink;

enum { COUNT = 20000 };
struct reading {
  char valid;
  double value;
  char unit;
  long time;
} readings[COUNT];

// CHECK: struct-padding:{{[0-9]+}} readings reorder-fields fields=value,time,valid,unit size=24
// CHECK-SAME: 14 B of each 32 B
TEST padded(void) {
  for (int round = 0; round < 8; round++)
    for (volatile struct reading *each = readings; each < readings + COUNT; each++)
      sink += each->valid + (each->value > 1) + each->unit + each->time;
}

_Alignas(64) unsigned long table[COUNT][8];
unsigned order[COUNT + 64];

// CHECK-NEXT: scattered-misses:{{[0-9]+}} table prefetch distance=
// CHECK-NEXT: {{^}}none
TEST scattered(int ahead) {
  for (unsigned index = 0, state = 1; index < COUNT; index++)
    order[index] = ((state = state * 1664525 + 1013904223) >> 8) % COUNT;
  unsigned long hash = 1;
  for (int round = 0; round < 8; round++)
    for (int index = 0; index < COUNT; index++) {
      if (ahead)
        __builtin_prefetch(table[order[index + ahead]]);
      for (int word = 0; word < 8; word++)
        hash = hash * 31 + (hash >> 7 ^ table[order[index]][word]);
    }
  sink = hash;
}

// Together the three are more than glibc keeps at the top of its heap.
// CHECK-NEXT: allocation-churn:{{[0-9]+}} blocks keep-allocation {{.*}} faults them in again
// CHECK:      allocation-churn:{{[0-9]+}} blocks keep-allocation {{.*}} or from a pool
TEST churn(int rounds, size_t size) {
  for (int round = 0; round < rounds; round++) {
    char *volatile blocks[3];
    for (int index = 0; index < 3; index++) {
      blocks[index] = malloc(size);
      memset(blocks[index], 1, size);
    }
    for (int index = 0; index < 3; index++)
      free(blocks[index]);
  }
}

// Each access of 16 bytes crosses the end of a line, unless they are aligned.
// CHECK-NEXT: split-access:{{[0-9]+}} sums align bytes=16
// CHECK-NEXT: {{^}}none
_Alignas(64) char sums[4096 + 64];
TEST sweep(int start) {
  typedef char piece __attribute__((vector_size(16), aligned(1)));
  for (int round = 0; round < 4000; round++)
#pragma unroll 16
    for (long at = 0; at < 4096; at += 64)
      *(volatile piece *)(sums + start + at) = (piece){0};
}

// The first probes of every search share a set, but a flat array has no rows to pad.
// CHECK-NEXT: set-conflict:{{[0-9]+}} keys change-length
enum { KEYS = 1 << 16 };
int keys[KEYS];
TEST bisection(void) {
  for (int index = 0; index < KEYS; index++)
    keys[index] = index;
  for (unsigned round = 0, state = 1; round < 20000; round++) {
    int wanted = (int)((state = state * 1664525 + 1013904223) >> 16), low = 0;
    for (int half = KEYS / 2; half; half /= 2)
      low += keys[low + half] <= wanted ? half : 0;
    sink += low;
  }
}

int main(int argc, char **argv) {
  const char *name = argv[argc - 1];
  if (!strcmp(name, "padded"))
    padded();
  if (!strcmp(name, "scattered") || !strcmp(name, "prefetched"))
    scattered(*name == 'p' ? 16 : 0);
  if (!strcmp(name, "large"))
    churn(20, 200000);
  if (!strcmp(name, "small"))
    churn(5000, 24);
  if (!strcmp(name, "split") || !strcmp(name, "aligned"))
    sweep(*name == 's' ? 56 : 48);
  if (!strcmp(name, "bisection"))
    bisection();
}
