/* Counts the accesses that lie in two lines. This is hook-safe code. */
#ifndef RUNTIME_ANALYSES_CACHE_SPLITS_H
#define RUNTIME_ANALYSES_CACHE_SPLITS_H

#include "memprof/contract.h"
#include "support/compiler.h"
#include "support/memory.h"

ALWAYS_INLINE bool is_split(uint64_t address, uint64_t size, uint64_t line_size) {
  return (address & (line_size - 1)) + size > line_size;
}

ALWAYS_INLINE uint64_t splits_in(struct mprof_stream stream, uint64_t size, uint64_t trips,
                                 uint64_t line_size) {
  /* Every address is a multiple of `grain` past the first, and they recur within a line. */
  int grain_bits = __builtin_ctzll((uint64_t)stream.stride | line_size);
  uint64_t grain = UINT64_C(1) << grain_bits, period = line_size >> grain_bits, splits = 0;
  if (likely(!is_split(stream.address, size, grain)))
    return 0;
  for (uint64_t trip = 0; trip < min_u64(period, trips); trip++)
    if (is_split(stream.address + trip * (uint64_t)stream.stride, size, line_size))
      splits += (trips - trip + period - 1) >> __builtin_ctzll(period);
  return splits;
}

#endif
