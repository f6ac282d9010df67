// RUN: %cc -O2 -g %s -o %t && %findings | FileCheck %s
// RUN: %cc -O2 -g %s -o %t -DFIXED && %findings | FileCheck %s --check-prefix=FIXED
// FIXED: No findings
enum { BODIES = 8000, STEPS = 12 };

typedef struct {
  float height, speed;
#ifndef FIXED
  char name[40];
  double colour[6];
#endif
} body;

body bodies[BODIES];

__attribute__((noinline)) void advance(void) {
  // CHECK:      1. Unused fields fill the cache
  // CHECK-NEXT: cold-fields.c:[[@LINE+6]] in advance
  // CHECK-NEXT: data  bodies, 750.0 KiB, declared at line [[@LINE-5]]
  // CHECK-NEXT: why   it needs 8 B of each 96 B body, and so uses 8 B of each 64 B line
  // CHECK-NEXT: fix   split height, speed off into a separate array, away from name, colour
  // CHECK-NOT:  2.
  for (int i = 0; i < BODIES; i++)
    bodies[i].height += bodies[i].speed;
}

int main(void) {
  for (int step = 0; step < STEPS; step++)
    advance();
}
