// Each kind of address stream, and the stride in each enclosing loop.
// RUN: %cc -g -O0 %s -o %t && %run MEMPROF_ANALYSES=patterns %t
// RUN: %memprof report patterns %t.out -f csv --columns variable,access,size,kind,accesses,runs,strides \
// RUN:   | FileCheck %s
// Unrolled copies of an access are one stream.
// RUN: %cc -g -O2 %s -o %t && %run MEMPROF_ANALYSES=patterns %t
// RUN: %memprof report patterns %t.out -f csv --columns variable,access,size,kind,accesses,runs,strides \
// RUN:   | FileCheck %s --check-prefix=UNROLLED
// clang-format off

volatile long flag, row[100], column[800], block[10][64], scattered[1024];

int main(void) {
  for (int i = 0; i < 100; i++) {
    (void)flag;
    row[99 - i] = i;
  }
  for (int i = 0; i < 100; i++)
    (void)column[8 * i];
  // CHECK-DAG: flag,load,8,fixed,100,0x{{[0-9a-f]+}}: 100 times,
  // CHECK-DAG: row,store,8,sequential,100,0x{{[0-9a-f]+}}: 100 by -8,
  // CHECK-DAG: column,load,8,strided,100,0x{{[0-9a-f]+}}: 100 by +64,
  // UNROLLED: column,load,8,strided,100,0x{{[0-9a-f]+}}: 100 by +64,{{.*}}+64 B in 100%

  for (int again = 0; again < 3; again++)
    for (int i = 0; i < 10; i++)
      for (int j = 0; j < 5; j++)
        (void)block[i][j];
  // CHECK-DAG: block,load,8,sequential-strided,150,"0x{{[0-9a-f]+}}: 5 by +8, 10 by +512, 3 times",{{.*}}+8 B in 100% {{.*}}:[[@LINE-2]]; +512 B in 100% {{.*}}:[[@LINE-3]]; +0 B in 100% {{.*}}:[[@LINE-4]]

  unsigned state = 1;
  for (int i = 0; i < 500; i++) {
    state = state * 1664525 + 1013904223;
    (void)scattered[state >> 22];
  }
  // CHECK-DAG: scattered,load,8,irregular,500,
  return 0;
}
