// REQUIRES: avx512f
// RUN: export MEMPROF_SPILLS=0
// RUN: env LEVELS="1 2 3" %each_level %cc -mavx512f
#include "Inputs/avx512.h"

#include <stdio.h>

int main(int argc, char **argv) {
  static int cells[16], packed[16];
  __mmask16 three = 0x0111 * argc;
  __m512i counting = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  scatter(cells, three, counting);
  compress(packed, three, gather(cells, three, counting));
  masked_store(cells, three, expand(packed, three));
  narrow(packed + 8, three, masked_load(cells, three));
  __m256i found = wide_gather(packed, 7 * argc, _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7));
  printf("%d %d %d\n", packed[1], packed[10], _mm256_extract_epi32(found, 2));
  return 0;
}
// CHECK: 4 8 8
// CHECK: compress Dr=0 Dw=3
// CHECK: expand Dr=3 Dw=0
// CHECK: gather Dr=3 Dw=0
// CHECK: masked_load Dr=3 Dw=0
// CHECK: masked_store Dr=0 Dw=3
// CHECK: narrow Dr=0 Dw=3
// CHECK: scatter Dr=0 Dw=3
// CHECK: wide_gather Dr=3 Dw=0
