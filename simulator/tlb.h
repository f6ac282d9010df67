/* One set-associative LRU level of a TLB. */
#ifndef SIMULATOR_TLB_H
#define SIMULATOR_TLB_H

#include <stdbool.h>
#include <stdint.h>

/* Each set keeps its ways newest first. A way holds its page's number plus one, or 0. */
struct tlb_level {
  uint64_t *tags;
  uint32_t sets, ways;
};

static inline uint64_t *tlb_set(struct tlb_level level, uint64_t page) {
  bool power_of_two = (level.sets & (level.sets - 1)) == 0;
  return level.tags + (power_of_two ? page & (level.sets - 1) : page % level.sets) * level.ways;
}

static inline bool tlb_page_misses(struct tlb_level level, uint64_t page) {
  uint64_t *set = tlb_set(level, page), tag = page + 1, newer = tag;
  for (uint32_t way = 0; way < level.ways; way++) {
    uint64_t held = set[way];
    set[way] = newer;
    if (held == tag)
      return false;
    newer = held;
  }
  return true;
}

/* Touches each page from `first` to `last`. */
static inline bool tlb_misses(struct tlb_level level, uint64_t first, uint64_t last) {
  if (__builtin_expect(first == last && *tlb_set(level, first) == first + 1, 1))
    return false;
  bool missed = tlb_page_misses(level, first);
  while (first < last)
    missed |= tlb_page_misses(level, ++first);
  return missed;
}

#endif
