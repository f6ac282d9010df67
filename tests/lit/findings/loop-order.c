// RUN: %cc -O2 -g %s -o %t && %findings | FileCheck %s
// RUN: %cc -O2 -g %s -o %t -DFIXED && %findings | FileCheck %s --check-prefix=FIXED
// FIXED: No findings
#include <stdio.h>
#include <stdlib.h>

enum { X = 50, Y = 30, Z = 70 };

__attribute__((noinline)) void damp(float (*field)[Y][Z]) {
#ifdef FIXED
  for (int x = 0; x < X; x++)
    for (int y = 0; y < Y; y++)
      for (int z = 0; z < Z; z++)
        field[x][y][z] = field[x][y][z] * 0.5F + 1;
#else
  // The 1,500 lines of one z overflow D1's 512, so each is fetched again for the next z.
  // CHECK:      1. Loops in the wrong order
  // CHECK-NEXT: loop-order.c:[[@LINE+8]] in damp
  // CHECK-NEXT: data  pressure (here field), 410.2 KiB, allocated at line [[@LINE+12]]
  // CHECK-NEXT: why   the inner loop steps 8,400 B and uses 4 B of each 64 B line
  // CHECK-NEXT: fix   {{.*}}swap the loops at lines [[@LINE+2]] and [[@LINE+4]]
  // CHECK-NOT:  {{^2\. }}
  for (int z = 0; z < Z; z++)
    for (int y = 0; y < Y; y++)
      for (int x = 0; x < X; x++)
        field[x][y][z] = field[x][y][z] * 0.5F + 1;
#endif
}

int main(void) {
  float(*pressure)[Y][Z] = calloc(X, sizeof *pressure);
  damp(pressure);
  printf("%f\n", pressure[1][2][3]);
}
