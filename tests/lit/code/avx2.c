// Only active lanes count, and only they may be touched: the others lie in an inaccessible page.
// REQUIRES: avx2
// RUN: export MEMPROF_SPILLS=0
// RUN: %each_level %cc -mavx2
#include <sys/mman.h>

#include <stdio.h>

// The builtins behind <immintrin.h>, whose wrappers would add accesses of their own at -O0.
typedef int ints __attribute__((vector_size(32)));
typedef long long longs __attribute__((vector_size(32)));
typedef char bytes __attribute__((vector_size(16)));
#define TEST __attribute__((noinline))

// CHECK-DAG: whole Dr=1 Dw=1
TEST void whole(volatile ints *to, ints more) { *to = *to + more; }
// CHECK-DAG: streamed Dr=0 Dw=1
TEST void streamed(ints *to, ints value) { __builtin_nontemporal_store(value, to); }
// CHECK-DAG: masked_load Dr=3 Dw=0
TEST ints masked_load(const int *from, ints mask) {
  return __builtin_ia32_maskloadd256((const ints *)from, mask);
}
// CHECK-DAG: masked_store Dr=0 Dw=3
TEST void masked_store(int *to, ints mask, ints value) {
  __builtin_ia32_maskstored256((ints *)to, mask, value);
}
// CHECK-DAG: gather Dr=3 Dw=0
TEST ints gather(const int *from, ints indices, ints mask) {
  return __builtin_ia32_gatherd_d256(indices, from, indices, mask, 4);
}
// Four wide indices fetch four narrow values.
// CHECK-DAG: wide_gather Dr=4 Dw=0
TEST int wide_gather(const int *from, longs indices) {
  typedef int four __attribute__((vector_size(16)));
  four all = {-1, -1, -1, -1};
  four values = __builtin_ia32_gatherq_d256(all, from, indices, all, 4);
  return values[0] + values[3];
}
// CHECK-DAG: byte_store Dr=0 Dw=2
TEST void byte_store(char *to, bytes mask) { __builtin_ia32_maskmovdqu(mask, mask, to); }

int main(void) {
  enum { PAGE = 4096 };
  char *page = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED || mprotect(page + PAGE, PAGE, PROT_NONE) != 0)
    return 1;
  int *end = (int *)(page + PAGE);
  ints three = {-1, -1, -1}, counting = {1, 2, 3, 4, 5, 6, 7, 8};
  streamed((ints *)end - 1, counting);
  whole((ints *)end - 1, counting);                          // 2 4 6 8 10 12 14 16
  masked_store(end - 3, three, masked_load(end - 8, three)); // 2 4 6 8 10 2 4 6
  ints gathered = gather(end, (ints){-1, -4, -5, 0, 1, 2, 3, 4}, three);
  byte_store(page, (bytes){-1, 0, -1});
  printf("%d %d %d %d %x\n", gathered[0], gathered[1], gathered[2],
         wide_gather(end, (longs){-8, -7, -6, -5}), *(int *)page);
  return 0;
}
// CHECK-DAG: 6 10 8 10 ff00ff
