// RUN: export MEMPROF_SPILLS=0
// RUN: for level in -O0 -O2; do for analyses in calls all; do \
// RUN:   %cxx $level -g %s -o %t && %run MEMPROF_ANALYSES=$analyses %t && \
// RUN:   %memprof report tree %t.out --format json | %python %S/Inputs/tree.py entries inclusive_Dr \
// RUN:   | FileCheck %s || exit; done; done
// RUN: %memprof report notes %t.out | grep memprof_region_end
#include "Inputs/work.h"

NOINLINE void forgets_to_end() {
  memprof_region_begin("open");
  work();
}

NOINLINE void fail() { throw 1; }

struct Region {
  __attribute__((always_inline)) explicit Region(const char *name) { memprof_region_begin(name); }
  __attribute__((always_inline)) ~Region() { memprof_region_end(); }
};

NOINLINE void guarded() {
  Region region("guard");
  work();
  fail();
}

NOINLINE void steps(int count) {
  // CHECK-DAG: main/steps(int)/loop/region step entries=3 inclusive_Dr=600
  // CHECK-DAG: main/steps(int)/loop/region step/region inner entries=3 inclusive_Dr=300
  // CHECK-DAG: main/steps(int)/loop/work() entries=3 inclusive_Dr=300
#pragma clang loop unroll(disable)
  for (int step = 0; step < count; step++) {
    memprof_region_begin("step");
    work();
    memprof_region_begin("inner");
    work();
    memprof_region_end();
    memprof_region_end();
    work();
  }
}

int main(int argc, char **) {
  steps(argc + 2);

  // CHECK-DAG: main/forgets_to_end()/region open entries=1 inclusive_Dr=100
  forgets_to_end();
  // CHECK-DAG: main/guarded()/region guard/work() entries=1 inclusive_Dr=100
  try {
    guarded();
  } catch (int) {
  }

  // The name is copied, and a region is known by its text.
  // CHECK-DAG: main/region a entries=1 inclusive_Dr=100
  // CHECK-DAG: main/region b entries=1 inclusive_Dr=100
  char name[] = "a";
  memprof_region_begin(name);
  name[0] = 'b';
  work();
  memprof_region_end();
  memprof_region_begin(name);
  work();
  memprof_region_end();

  // CHECK-DAG: main/work() entries=1 inclusive_Dr=100
  memprof_region_end();
  work();
}
