/* A value for every byte of the address space, assigned a range at a time.
 *
 * It is a radix tree like a page table with huge pages: a slot at any level either holds the value
 * of all its bytes or points at a finer table. So a terabyte costs as little as a word. Tables are
 * never removed, and any number of threads may look up and assign at once. */
#ifndef SUPPORT_RANGES_H
#define SUPPORT_RANGES_H

#include "support/lock.h"
#include "support/memory.h"

enum { RANGES_LEVELS = 5, RANGES_ROOT_SLOTS = 4096 };

/* The address bits below a slot at each level; addresses have as many bits as the first says. */
static const unsigned ranges_shifts[RANGES_LEVELS + 1] = {48, 36, 24, 12, 4, 0};

/* Twice a value, or a table's address plus one. */
typedef _Atomic uint64_t ranges_slot;

/* Zero-initialise it: every byte starts with the value 0. Values have 63 bits. */
struct ranges {
  ranges_slot root[RANGES_ROOT_SLOTS];
  struct lock lock; /* for growing */
  struct arena tables;
};

static inline uint64_t ranges_slots_at(int level) {
  return UINT64_C(1) << (ranges_shifts[level] - ranges_shifts[level + 1]);
}

static inline uint64_t ranges_get(const struct ranges *ranges, uint64_t address) {
  uint64_t slot = (uintptr_t)ranges->root + 1;
#pragma GCC unroll 5
  for (int level = 0; level < RANGES_LEVELS; level++) {
    slot =
        ((ranges_slot *)(slot - 1))[(address >> ranges_shifts[level + 1]) % ranges_slots_at(level)];
    if (!(slot & 1))
      break;
  }
  return slot >> 1;
}

/* False without memory. */
bool ranges_set(struct ranges *ranges, uint64_t address, uint64_t size, uint64_t value);

#endif
