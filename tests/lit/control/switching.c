// Collection starts and stops in the middle of a loop, two calls deep. The marks number the
// iterations: 0x328 is column 40 of row 3, and 0x514 is column 20 of row 5. So 60 + 100 + 20
// iterations are counted, each with one load and one store.
// RUN: MEMPROF_VIEW=source %cc -O1 -g %s -o %t
// RUN: export MEMPROF_WORKING_SET_UNIT=4
// RUN: tree() { %memprof report tree %t.out --format json | %python %S/Inputs/tree.py "$@"; }
// RUN: deps() { %memprof report deps %t.out --format json | %python -c 'import json, sys; [print(d["kind"], d["source"]["line"], d["sink"]["line"], (d["carried_by"] or {}).get("line"), d["count"], d["max_distance"]) for d in json.load(sys.stdin)]'; }

// RUN: for analyses in calls cache,footprint all; do \
// RUN:   %run MEMPROF_ANALYSES=$analyses MEMPROF_CONTROL=start:ssc:328,stop:ssc:514 %t && \
// RUN:   tree iterations Dr Dw | FileCheck %s --check-prefix=TREE || exit; done
// TREE: main/fill/loop/fill_row/loop iterations=180 Dr=180 Dw=180

// Only row 4 is a whole entry, of 100 iterations over 101 ints. The outer loop covers 61 + 101 + 21.
// RUN: tree trips_min trips_max working_set_max | FileCheck %s --check-prefix=WHOLE
// WHOLE-DAG: main/fill/loop/fill_row/loop trips_min=100 trips_max=100 working_set_max=404
// WHOLE-DAG: main/fill/loop {{.*}} working_set_max=732

// The first counted iteration of each row reads what no counted one wrote: 59 + 99 + 19.
// RUN: deps | FileCheck %s -DCOUNT=177 --check-prefix=DEPS --implicit-check-not=RAW
// Warm, the store of column 39 is known.
// RUN: %run MEMPROF_ANALYSES=deps MEMPROF_CONTROL=warmup-start:icount:0,start:ssc:328,stop:ssc:514 %t
// RUN: deps | FileCheck %s -DCOUNT=178 --check-prefix=DEPS --implicit-check-not=RAW
// A reset is as good as being warm until then.
// RUN: %run MEMPROF_ANALYSES=all MEMPROF_CONTROL=stats-reset:ssc:328,stop:ssc:514 %t
// RUN: deps | FileCheck %s -DCOUNT=178 --check-prefix=DEPS --implicit-check-not=RAW
// RUN: tree iterations Dr Dw | FileCheck %s --check-prefix=TREE

// Row 9 is filled while on, and cleared while off. So its sum does not depend on the filling.
// RUN: %run MEMPROF_ANALYSES=deps MEMPROF_CONTROL=start:ssc:900,stop:ssc:a00,start:ssc:b00 %t
// RUN: deps | FileCheck %s -DCOUNT=99 --check-prefix=DEPS --implicit-check-not=RAW

// A gap within one entry: columns 0 to 9 and 50 to 59 of row 2.
// RUN: %run MEMPROF_ANALYSES=all MEMPROF_CONTROL=start:ssc:200,stop:ssc:20a,start:ssc:232,stop:ssc:23c %t
// RUN: deps | FileCheck %s -DCOUNT=18 --check-prefix=DEPS --implicit-check-not=RAW
// RUN: tree Dw | grep -x 'main/fill/loop/fill_row/loop Dw=20'
#include <memprof/memprof.h>

static volatile int table[10][101];

__attribute__((noinline)) static void fill_row(int row) {
  // DEPS: RAW [[#@LINE+3]] [[#@LINE+3]] [[#@LINE+1]] [[COUNT]] 1
  for (int column = 0; column < 100; column++) {
    memprof_mark(row << 8 | column);
    table[row][column + 1] = table[row][column] + 1;
  }
}

__attribute__((noinline)) static void fill(void) {
  for (int row = 0; row < 10; row++)
    fill_row(row);
}

int main(void) {
  fill();
  memprof_mark(0xa00);
  for (int column = 0; column <= 100; column++)
    table[9][column] = 0;
  memprof_mark(0xb00);
  int sum = 0;
  for (int column = 0; column <= 100; column++)
    sum += table[9][column];
  return sum;
}
