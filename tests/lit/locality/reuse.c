// The miss ratio at every size, for the program, each loop and each object.
// RUN: %cc -g -O0 %s -o %t && %run MEMPROF_ANALYSES=reuse %t
// RUN: %memprof report curve %t.out -f csv | FileCheck %s
// clang-format off

enum { LINE = 64, SMALL = 8 << 10, LARGE = 40 << 10 };
_Alignas(LINE) volatile char small[SMALL], large[LARGE];

int main(void) {
  for (int i = 0; i < 10 * SMALL; i += LINE)
    (void)small[i % SMALL];
  for (int i = 0; i < 2 * LARGE; i += LINE)
    (void)large[i % LARGE];
  return 0;
}

// A cyclic sweep misses always until it fits, and then only in its first round. Each of the two
// makes 1280 accesses, of which 128 and 640 are first ones.
// CHECK:      program,,,2560,0,2560,1.0
// CHECK-NEXT: program,,,2560,8192,[[#128+1280]],0.55
// CHECK-NEXT: program,,,2560,40960,[[#128+640]],0.3
// CHECK-DAG:  reuse.c:10:3,,1280,8192,128,0.1
// CHECK-DAG:  reuse.c:12:3,,1280,40960,640,0.5
// CHECK-DAG:  object,,small,1280,8192,128,0.1
// CHECK-DAG:  object,,large,1280,40960,640,0.5
