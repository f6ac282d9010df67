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

#endif
