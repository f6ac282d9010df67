// RUN: %cc -O2 -g %s -o %t && %findings | tr -s '\n ' ' ' | FileCheck %s
// RUN: %cc -O2 -g %s -o %t -DFIXED && %findings | FileCheck %s --check-prefix=FIXED
// FIXED: No findings
#ifdef FIXED
enum { LENGTH = 2048 + 16 };
#else
enum { LENGTH = 2048 };
#endif

// Ten arrays of 8 KiB in a row: element i of each is in the same set, which has 8 ways.
_Alignas(64) int a[LENGTH], b[LENGTH], c[LENGTH], d[LENGTH], e[LENGTH], f[LENGTH], g[LENGTH],
    h[LENGTH], k[LENGTH], mix[LENGTH];

__attribute__((noinline)) void mix_tracks(void) {
  // CHECK:      1. Lines that compete for a few sets
  // CHECK-SAME: set-conflict.c:[[@LINE+6]] in mix_tracks
  // CHECK:      and 8 more
  // CHECK-SAME: why   arrays a multiple of 4.0 KiB apart crowd into 8-way sets of D1
  // CHECK:      fix   stagger the arrays: make each 64 B longer
  // CHECK-NOT:  {{ 2\. }}
  for (int i = 0; i < LENGTH; i++)
    mix[i] = a[i] + b[i] + c[i] + d[i] + e[i] + f[i] + g[i] + h[i] + k[i];
}

int main(void) {
  for (int round = 0; round < 20; round++)
    mix_tracks();
}
