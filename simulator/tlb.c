#include "simulator/tlb.h"

bool tlb_start(struct tlb *tlb, const struct tlb_shape *shape) {
  *tlb = (struct tlb){.page_shift = (unsigned)__builtin_ctzll(shape->page)};
  for (int index = 0; index < TLB_LEVELS && shape->levels[index].entries; index++) {
    uint32_t entries = shape->levels[index].entries, ways = shape->levels[index].ways;
    uint64_t *tags = pages_allocate(entries * sizeof *tags);
    if (!tags)
      return false;
    tlb->levels[index] = (struct tlb_level){tags, entries / ways, ways};
  }
  return true;
}

void tlb_release(struct tlb *tlb) {
  for (struct tlb_level *level = tlb->levels; level < tlb->levels + TLB_LEVELS; level++)
    pages_release(level->tags, (size_t)level->sets * level->ways * sizeof *level->tags);
  *tlb = (struct tlb){0};
}
