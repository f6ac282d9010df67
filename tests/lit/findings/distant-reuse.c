// RUN: %cc -O2 -g %s -o %t && %findings | tr -s '\n ' ' ' | FileCheck %s
// RUN: %cc -O2 -g %s -o %t -DFIXED && %findings | FileCheck %s --check-prefix=FIXED
// FIXED: No findings
enum { POINTS = 1 << 17, QUERIES = 8 };
#ifdef FIXED
enum { BLOCK = 4096 };
#else
enum { BLOCK = POINTS };
#endif

_Alignas(64) int points[POINTS];
int below[QUERIES];

__attribute__((noinline)) void rank(long first, int queries) {
  // Every query after the first fetches all 512 KiB again.
  // CHECK:      1. Data evicted before its reuse
  // CHECK-SAME: distant-reuse.c:[[@LINE+6]] in rank data points, 512.0 KiB
  // CHECK-SAME: fetches each line 7 more times: 512.{{[0-9]}} KiB pass through D1 between two uses
  // CHECK-SAME: tile the loop at line [[@LINE+3]] to 4,096 iterations,
  // CHECK-SAME: no dependence in this run forbids it
  for (int query = 0; query < queries; query++)
    for (long i = first; i < first + BLOCK; i++)
      below[query] ^= points[i];
}

int main(void) {
  for (int first = 0; first < POINTS; first += BLOCK)
    rank(first, QUERIES);
}
