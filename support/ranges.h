/* A value for every byte of the address space, assigned a range at a time.
 *
 * It is a radix tree like a page table with huge pages: a slot at any level either holds the value
 * of all its bytes or points at a finer table. So a terabyte costs as little as a word. Tables are
 * never removed, and any number of threads may look up and assign at once. */
#ifndef SUPPORT_RANGES_H
#define SUPPORT_RANGES_H

#include "support/lock.h"
#include "support/memory.h"

enum { RANGES_LEVELS = 6, RANGES_ROOT_SLOTS = 512 };

/* The address bits below a slot at each level; addresses have as many bits as the first says. */
static const unsigned ranges_shifts[RANGES_LEVELS + 1] = {48, 39, 30, 21, 12, 4, 0};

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
#pragma GCC unroll 6
  for (int level = 0; level < RANGES_LEVELS; level++) {
    slot =
        ((ranges_slot *)(slot - 1))[(address >> ranges_shifts[level + 1]) % ranges_slots_at(level)];
    if (!(slot & 1))
      break;
  }
  return slot >> 1;
}

struct ranges_run {
  uint64_t value, end;
};

/* The value at an address, and some of the bytes from there up to `limit` that share it. */
static inline struct ranges_run ranges_run_at(const struct ranges *ranges, uint64_t address,
                                              uint64_t limit) {
  const ranges_slot *table = ranges->root;
#pragma GCC unroll 6
  for (int level = 0; level < RANGES_LEVELS; level++) {
    uint64_t span = UINT64_C(1) << ranges_shifts[level + 1];
    uint64_t index = address / span % ranges_slots_at(level), slot = table[index];
    if (slot & 1) {
      table = (const ranges_slot *)(slot - 1);
      continue;
    }
    uint64_t end = (address | (span - 1)) + 1;
    while (end < limit && ++index < ranges_slots_at(level) && table[index] == slot)
      end += span;
    return (struct ranges_run){slot >> 1, min_u64(end, limit)};
  }
  __builtin_unreachable();
}

/* False without memory. */
bool ranges_set(struct ranges *ranges, uint64_t address, uint64_t size, uint64_t value);

#endif
