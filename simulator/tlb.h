/* A data TLB: one or two set-associative LRU levels, with one size of page.
 *
 * As in the caches, an access that lies in two pages touches both, is at most one miss a level, and
 * goes on whole to the second level when it misses the first. */
#ifndef SIMULATOR_TLB_H
#define SIMULATOR_TLB_H

#include "settings/settings.h"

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

enum { TLB_LEVELS = 2 };

struct tlb {
  struct tlb_level levels[TLB_LEVELS]; /* without tags if there is none */
  unsigned page_shift;
};

/* False without memory. */
bool tlb_start(struct tlb *tlb, const struct tlb_shape *shape);
void tlb_release(struct tlb *tlb);

/* How many levels an access misses. */
static inline unsigned tlb_access(const struct tlb *tlb, uint64_t address, uint64_t size) {
  uint64_t first = address >> tlb->page_shift, last = (address + size - 1) >> tlb->page_shift;
  if (!tlb_misses(tlb->levels[0], first, last))
    return 0;
  return 1 + (tlb->levels[1].tags && tlb_misses(tlb->levels[1], first, last));
}

#endif
