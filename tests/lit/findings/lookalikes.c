// Programs whose misses resemble those of another kind.
// RUN: %cc -O2 -g %s -o %t
// RUN: first() { %run %t "$@" && %memprof report findings %t.out | tr -s '\n ' ' '; echo; }
// RUN: (first chains; first records; first tracks; first product; first links) | FileCheck %s
#include <string.h>

static volatile long sink;

enum { BUCKETS = 520, DEPTH = 40 };
struct entry {
  struct entry *next;
  long key;
} entries[DEPTH][BUCKETS];

// The links have a steady stride, but a walk along them is no loop that can be swapped.
// CHECK: 1. Pointer chasing {{.*}} data entries
__attribute__((noinline)) static void chains(void) {
  for (int depth = 0; depth + 1 < DEPTH; depth++)
    for (int bucket = 0; bucket < BUCKETS; bucket++)
      entries[depth][bucket].next = &entries[depth + 1][bucket];
  for (unsigned look_up = 0; look_up < 8000; look_up++)
    for (struct entry *entry = &entries[0][look_up * 211 % BUCKETS]; entry; entry = entry->next)
      sink = entry->key;
}

_Alignas(64) struct record { long key, rest[31]; } table[2000];

// The 2,000 lines would fit in LL if they could use more than a quarter of its sets. Padding would
// do that, but splitting saves far more.
// CHECK-NEXT: 1. Unused fields fill the cache {{.*}} split key off
__attribute__((noinline)) static void records(void) {
  for (int pass = 0; pass < 30; pass++)
    for (int index = 0; index < 2000; index++)
      sink = table[index].key;
}

float tape[12][16384 + 16];

// Twelve pages compete for one set of the first TLB, which has room for 64.
// CHECK-NEXT: No findings
__attribute__((noinline)) static void tracks(int count) {
  for (int time = 0; time < 16384; time++)
    for (int track = 0; track < count; track++)
      sink = tape[track][time];
}

double left[700][12], right[12][12], result[700][12];

// Only the outermost loop moves along the lines of `result`: it has no cold fields.
// CHECK-NEXT: 1. Loops in the wrong order {{.*}} data {{(result.*left|left.*result)}}
// CHECK-NOT:  Unused
__attribute__((noinline)) static void product(int size) {
  for (int j = 0; j < size; j++)
    for (int k = 0; k < size; k++)
      for (int i = 0; i < 700; i++)
        result[i][j] += left[i][k] * right[k][j];
}

enum { LINKS = 1 << 17 };
unsigned successor[LINKS];

// The load depends on the previous one by way of the caller.
// CHECK: 1. Pointer chasing {{.*}} in follow data successor
__attribute__((noinline)) unsigned follow(unsigned link) { return successor[link]; }

static void links(void) {
  for (unsigned link = 0; link < LINKS; link++)
    successor[link] = (link * 1664525 + 1013904223) % LINKS;
  for (unsigned step = 0, link = 0; step < LINKS; step++)
    sink = link = follow(link);
}

int main(int count, char **words) {
  if (strcmp(words[1], "chains") == 0)
    chains();
  else if (strcmp(words[1], "records") == 0)
    records();
  else if (strcmp(words[1], "product") == 0)
    product(6 * count);
  else if (strcmp(words[1], "links") == 0)
    links();
  else
    tracks(6 * count);
}
