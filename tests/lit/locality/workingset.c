// Distinct units in one entry of a node, children included, and in the whole run.
// RUN: %cc -g -O0 %s -o %t && %run MEMPROF_ANALYSES=workingset %t
// RUN: %memprof report tree %t.out -f csv \
// RUN:   --columns function,kind,entries,working_set_min,working_set_mean,working_set_max,read_max,written_max \
// RUN:   | FileCheck %s
// RUN: %run MEMPROF_ANALYSES=workingset MEMPROF_WORKING_SET_UNIT=4K %t
// RUN: %memprof report tree %t.out -f csv --columns function,kind,working_set_max \
// RUN:   | FileCheck %s --check-prefix=PAGES
// clang-format off

enum { LINE = 64 };
_Alignas(4096) char from[128 * LINE], to[128 * LINE];

// One byte of each line, twice over.
void copy(int lines) {
  for (int i = 0; i < 2 * lines; i++)
    to[i % lines * LINE] = from[i % lines * LINE];
}

int descend(int depth) { return from[depth * LINE] + (depth ? descend(depth - 1) : 0); }

int main(void) {
  for (int lines = 10; lines <= 70; lines += 30)
    copy(lines);
  return descend(2);
}

// The entries of copy touch 10, 40 and 70 lines of both arrays. Each includes the one before, so
// the loop around them has no more than the largest, and nor has the thread.
// CHECK-DAG: ,thread,1,8960,8960.0,8960,4480,4480
// CHECK-DAG: main,loop,1,8960,8960.0,8960,4480,4480
// CHECK-DAG: copy,function,3,1280,5120.0,8960,4480,4480
// Each recursive call is an entry, of 3, 2 and 1 lines.
// CHECK-DAG: descend,function,3,64,128.0,192,192,0

// 70 lines reach into a second page of each array.
// PAGES-DAG: copy,function,16384
// PAGES-DAG: descend,function,4096
