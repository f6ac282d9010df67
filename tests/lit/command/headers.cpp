// What a library inlines is charged to the line that uses it.
// RUN: %cxx -O1 -g -fno-builtin %s -o %t && env MEMPROF_QUIET=1 %run %t
// RUN: memprof report lines %t.out -s Dw -n 1 -f csv --columns file,line,Dw | FileCheck %s
// RUN: memprof annotate %t.out -e Dw --show Dw -C 0 | FileCheck %s --check-prefix=SOURCE
// RUN: memprof report lines %t.out -s Dw -n 1 --headers | grep stl_algobase.h
// RUN: memprof annotate %t.out -e Dw --headers | grep 'stl_algobase.h: 100.0%'
#include <algorithm>

volatile int cells[100];

int main(int count, char **) {
  // CHECK: headers.cpp,[[@LINE+2]],100
  // SOURCE: 100.0% 100 [[@LINE+1]] std::fill
  std::fill(cells, cells + 100, count);
}
