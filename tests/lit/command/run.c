// RUN: export MEMPROF_SPILLS=0
// RUN: %cc -O1 -g %s -o %t
// RUN: (memprof run --analyses=Cache --d1 4K,2,64 --quiet -o %t.out %t --quiet || echo status $?) \
// RUN:   2>&1 | FileCheck %s
// CHECK:      --quiet {{.*}}/lib/libmemprof.so
// CHECK-NEXT: status 3

// 8 KiB is 128 lines, which evict each other in 4 KiB: both sweeps miss.
// RUN: memprof report functions %t.out -f csv --columns name,calls,Dr,D1mr | grep -x sweep,2,256,256

// The runtime is found beside a command that has moved, even to a path with a space.
// RUN: mkdir -p "%t.new home"/{bin,lib} && cp %memprof "%t.new home/bin"
// RUN: not "%t.new home/bin/memprof" run %t 2>&1 | grep 'cannot read the runtime'
// RUN: cp %runtime "%t.new home/lib"
// RUN: %run "%t.new home/bin/memprof" run cat /proc/self/maps | grep 'new home/lib/libmemprof.so'

// RUN: (memprof run --chunk=3 %t || echo status $?; memprof run %t.absent || echo status $?) 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REFUSED
// REFUSED:      MEMPROF_CHUNK
// REFUSED-NEXT: status 2
// REFUSED-NEXT: cannot run {{.*}}: No such file
// REFUSED-NEXT: status 127
#include <stdio.h>
#include <stdlib.h>

static _Alignas(64) volatile char data[8192];

__attribute__((noinline)) static void sweep(void) {
  for (int at = 0; at < 8192; at += 64)
    (void)data[at];
}

int main(int argc, char **argv) {
  sweep();
  sweep();
  const char *preloaded = getenv("LD_PRELOAD");
  printf("%s %s\n", argv[argc - 1], preloaded ? preloaded : "");
  return 3;
}
