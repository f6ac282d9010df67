// A column's 1,200 lines do not fit this LL.
// RUN: export MEMPROF_LL=64K,16,64
// RUN: %cc -O2 -g %s -o %t && %findings | tr -s '\n ' ' ' | FileCheck %s
// RUN: %cc -O2 -g %s -o %t -DFIXED && %findings | FileCheck %s --check-prefix=FIXED
// They fit this one. Tiles would then save only hits in it, and cut up the streams from memory.
// RUN: export MEMPROF_LL=256K,16,64
// RUN: %cc -O2 -g %s -o %t && %findings | FileCheck %s --check-prefix=FIXED
// FIXED: No findings
enum { N = 1200 };
#ifdef FIXED
enum { TILE = 24 };
#else
enum { TILE = N };
#endif

double from[N][N], to[N][N];

__attribute__((noinline)) void transpose(int top, int left) {
  // Either order of the loops walks down the columns of one array. Tiles must be whole lines wide.
  // CHECK:      1. Data evicted before its reuse
  // CHECK-SAME: data to,
  // CHECK-SAME: tile the loops at lines [[@LINE+1]] and [[@LINE+2]] to {{(8|16|32) by (8|16|32)}}
  for (int i = top; i < top + TILE; i++)
    for (int j = left; j < left + TILE; j++)
      to[j][i] = from[i][j];
}

int main(void) {
  for (int top = 0; top < N; top += TILE)
    for (int left = 0; left < N; left += TILE)
      transpose(top, left);
}
