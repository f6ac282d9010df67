/* Runs of bits in a word. */
#ifndef SUPPORT_BITS_H
#define SUPPORT_BITS_H

#include <stdint.h>

/* How many bits are set from one downwards and upwards, that one included in both. */
struct bit_run {
  uint64_t below, above;
};

/* Neither count goes beyond 63, which saves a branch. */
static inline struct bit_run bit_run_around(uint64_t bits, uint64_t bit) {
  return (struct bit_run){(uint64_t)__builtin_clzll(~(bits << (63 - bit)) | 1),
                          (uint64_t)__builtin_ctzll(~(bits >> bit) | UINT64_C(1) << 63)};
}

/* `count` is below 64. */
static inline uint64_t low_bits(uint64_t count) { return (UINT64_C(1) << count) - 1; }

struct bit_span {
  uint64_t first, count;
};

/* Removes the lowest bits that are set in a row, which end before any later bit of `breaks`. The
 * highest bit of the word must be clear. */
static inline struct bit_span take_lowest_bits(uint64_t *bits, uint64_t breaks) {
  uint64_t first = (uint64_t)__builtin_ctzll(*bits);
  uint64_t count = 1 + (uint64_t)__builtin_ctzll((~*bits | breaks) >> first >> 1);
  *bits &= ~(low_bits(count) << first);
  return (struct bit_span){first, count};
}

#endif
