// Resets, dumps and stops leave estimates that are of what was counted, and add up to it.
// RUN: %cc -O2 -g %s -o %t && %run %t
// RUN: %expect %t.out && %expect %t.out/dump.1
// RUN: %table causes --columns object | FileCheck %s --implicit-check-not=before --implicit-check-not=unseen
// CHECK: counted
#include <memprof/memprof.h>
#include <stdlib.h>

enum { COUNT = 1 << 16 };

// 512 KiB, of which each round uses a quarter of every line.
__attribute__((noinline)) static void stride(volatile long *data, int rounds) {
  for (int round = 0; round < rounds; round++)
    for (int i = 0; i < COUNT; i += 4)
      data[i] = round; // expect: D1 counted=100 capacity=100 used=25
}

int main(void) {
  long *before = aligned_alloc(64, COUNT * sizeof(long));
  long *counted = aligned_alloc(64, COUNT * sizeof(long));
  long *unseen = aligned_alloc(64, COUNT * sizeof(long));
  stride(before, 40);
  stride(counted, 1);
  memprof_reset();
  stride(counted, 40);
  memprof_dump("half");
  memprof_stop();
  stride(unseen, 40);
  memprof_start();
  stride(counted, 40);
}
