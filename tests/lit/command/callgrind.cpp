// callgrind_annotate reads a real run, with recursion and inlined headers, without a warning.
// RUN: %cxx -O1 -g %s -o %t && env MEMPROF_ANALYSES=all MEMPROF_QUIET=1 %run %t
// RUN: callgrind_annotate --inclusive=yes --show=Dw --show-percs=no %t.out/callgrind.out \
// RUN:   2> %t.warnings | FileCheck %s
// RUN: count 0 < %t.warnings
#include <array>

static std::array<volatile int, 100> cells;

// Five levels store 100 times each, and the outermost call includes them all once.
// CHECK:     500 PROGRAM TOTALS
// CHECK-DAG: 500 {{.*}}callgrind.cpp:main
// CHECK-DAG: 500 => {{.*}}callgrind.cpp:descend(int) (1x)
[[gnu::noinline]] static void descend(int depth) {
  if (depth > 1)
    descend(depth - 1);
  for (volatile int &cell : cells)
    cell = depth;
}

int main() { descend(5); }
