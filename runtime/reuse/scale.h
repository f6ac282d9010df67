/* The cache sizes at which reuse is counted: 4K, then four to each doubling, as in 5K, 6K, 7K, 8K.
 * Bin 0 is for first uses. Each other bin holds what fits in its size and in no smaller one. */
#ifndef RUNTIME_REUSE_SCALE_H
#define RUNTIME_REUSE_SCALE_H

#include <stdint.h>

enum {
  BIN_COLD,
  BIN_SMALLEST,
  SMALLEST_SIZE_BITS = 12,
  SMALLEST_SIZE = 1 << SMALLEST_SIZE_BITS,
  BINS_PER_DOUBLING = 4,
  BIN_COUNT = 144, /* enough for 2^31 of the longest lines */
};

static inline unsigned bin_of_size(uint64_t bytes) {
  if (bytes <= SMALLEST_SIZE)
    return BIN_SMALLEST;
  unsigned bits = 63 - __builtin_clzll(bytes - 1);
  unsigned quarter = (bytes - 1) >> (bits - 2) & (BINS_PER_DOUBLING - 1);
  return BIN_SMALLEST + 1 + (bits - SMALLEST_SIZE_BITS) * BINS_PER_DOUBLING + quarter;
}

static inline uint64_t size_of_bin(unsigned bin) {
  if (bin == BIN_COLD)
    return 0;
  unsigned steps = bin - BIN_SMALLEST;
  return (uint64_t)SMALLEST_SIZE / BINS_PER_DOUBLING *
             (BINS_PER_DOUBLING + steps % BINS_PER_DOUBLING)
         << steps / BINS_PER_DOUBLING;
}

#endif
