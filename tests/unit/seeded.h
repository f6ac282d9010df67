/* cmocka, and the random numbers of these tests. */
#ifndef TESTS_UNIT_SEEDED_H
#define TESTS_UNIT_SEEDED_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static inline uint64_t below(uint64_t bound) {
  static unsigned short seed[3] = {1, 2, 3};
  uint64_t high = (uint32_t)jrand48(seed);
  return (high << 32 | (uint32_t)jrand48(seed)) % bound;
}

/* Like a program's next address: mostly near the previous one, at times anywhere. */
static inline uint64_t wander(uint64_t previous, uint64_t bound) {
  uint64_t reach = below(8) ? UINT64_C(1) << below(8) : bound;
  return (previous + (below(2) ? 1 : bound * reach - reach / 2 + below(reach))) % bound;
}

#endif
