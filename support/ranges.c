#include "support/ranges.h"

struct assignment {
  struct ranges *ranges;
  uint64_t slot;
};

/* Replaces a slot's value with a table full of it. Returns what the slot then holds. */
static uint64_t split(struct ranges *ranges, ranges_slot *slot, int level_below) {
  lock_acquire(&ranges->lock);
  uint64_t held = *slot, count = ranges_slots_at(level_below);
  ranges_slot *table = held & 1 ? NULL : arena_allocate(&ranges->tables, count * sizeof *table);
  if (table) {
    for (uint64_t index = 0; held && index < count; index++)
      atomic_init(&table[index], held);
    *slot = held = (uintptr_t)table + 1;
  }
  lock_release(&ranges->lock);
  return held;
}

/* `first` and `last` are offsets within the table's bytes. */
static bool assign(struct assignment what, ranges_slot *table, int level, uint64_t first,
                   uint64_t last) {
  unsigned shift = ranges_shifts[level + 1];
  uint64_t within = (UINT64_C(1) << shift) - 1;
  for (uint64_t at = first; at <= last; at = (at | within) + 1) {
    ranges_slot *slot = &table[at >> shift];
    uint64_t held = *slot, from = at & within, to = min_u64(last, at | within) & within;
    if (held == what.slot)
      continue;
    if (!(held & 1) && to - from == within) {
      atomic_store_explicit(slot, what.slot, memory_order_relaxed);
      continue;
    }
    if (!(held & 1))
      held = split(what.ranges, slot, level + 1);
    if (!(held & 1) || !assign(what, (ranges_slot *)(held - 1), level + 1, from, to))
      return false;
  }
  return true;
}

bool ranges_set(struct ranges *ranges, uint64_t address, uint64_t size, uint64_t value) {
  if (!size)
    return true;
  uint64_t space = UINT64_C(1) << ranges_shifts[0], first = address % space;
  uint64_t last = first + min_u64(size, space - first) - 1;
  /* Most ranges are small, so go straight to the finest table that has the whole of this one. */
  ranges_slot *table = ranges->root;
  int level = 0;
#pragma GCC unroll 5
  for (; level < RANGES_LEVELS - 1; level++) {
    unsigned shift = ranges_shifts[level + 1];
    uint64_t held = table[first >> shift];
    if ((first ^ last) >> shift || !(held & 1))
      break;
    table = (ranges_slot *)(held - 1);
    first %= UINT64_C(1) << shift;
    last %= UINT64_C(1) << shift;
  }
  return assign((struct assignment){ranges, value << 1}, table, level, first, last);
}
