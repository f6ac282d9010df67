// A pointer into the GS or FS segment is an offset, but the cache sees the address. Each function
// reads the 64 lines that main has just written through ordinary pointers, so nothing misses.
// RUN: export MEMPROF_SPILLS=0
// RUN: env EVENTS="Dr D1mr" %each_level %cc
#include <asm/prctl.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

struct line {
  _Alignas(64) long words[8];
};
static volatile struct line global[65];
static _Thread_local volatile struct line local[64];

#define READER(name, space)                                                                        \
  __attribute__((noinline)) long name(volatile struct line space *lines) {                         \
    long sum = 0;                                                                                  \
    for (int i = 0; i < 64; i++)                                                                   \
      sum += lines[i].words[0];                                                                    \
    return sum;                                                                                    \
  }

// CHECK-DAG: through_gs Dr=64 D1mr=0
READER(through_gs, __seg_gs)
// CHECK-DAG: through_fs Dr=64 D1mr=0
READER(through_fs, __seg_fs)
// A numbered space is ordinary memory on x86-64.
// CHECK-DAG: through_other Dr=64 D1mr=0
#define OTHER __attribute__((address_space(1)))
READER(through_other, OTHER)

// CHECK-DAG: copy Dr=1 D1mr=0
__attribute__((noinline)) void copy(struct line __seg_gs *lines) { lines[1] = lines[0]; }

int main(void) {
  if (syscall(SYS_arch_prctl, ARCH_SET_GS, global) != 0)
    return 1;
  for (int i = 0; i < 64; i++)
    global[i + 1].words[0] = local[i].words[0] = i;
  long offset = (char *)local - (char *)__builtin_thread_pointer();
  printf("%ld %ld %ld\n", through_gs((struct line __seg_gs *)sizeof *global),
         through_fs((struct line __seg_fs *)offset),
         through_other((struct line OTHER *)(long)&global[1]));
  copy((struct line __seg_gs *)(8 * sizeof *global));
  return global[9].words[0] != 7;
}
// CHECK-DAG: 2016 2016 2016
