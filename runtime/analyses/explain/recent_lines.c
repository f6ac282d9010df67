#include "runtime/analyses/explain/recent_lines.h"

#include "support/map.h"
#include "support/memory.h"

#include <string.h>

enum { CHAINS_FOR_EACH_LINE = 8 };

static size_t size_of_entries(const struct recent_lines *recent) {
  return ((size_t)recent->room + 1) * sizeof *recent->entries;
}

static size_t size_of_chains(const struct recent_lines *recent) {
  return ((size_t)recent->chain_mask + 1) * sizeof *recent->chains;
}

bool recent_lines_start(struct recent_lines *recent, uint32_t room) {
  *recent = (struct recent_lines){.room = room};
  while (recent->chain_mask / CHAINS_FOR_EACH_LINE + 1 < room && recent->chain_mask < UINT32_MAX)
    recent->chain_mask = 2 * recent->chain_mask + 1;
  recent->entries = pages_allocate(size_of_entries(recent));
  recent->chains = pages_allocate(size_of_chains(recent));
  return recent->entries && recent->chains;
}

void recent_lines_release(struct recent_lines *recent) {
  pages_release(recent->entries, size_of_entries(recent));
  pages_release(recent->chains, size_of_chains(recent));
  *recent = (struct recent_lines){0};
}

void recent_lines_clear(struct recent_lines *recent) {
  memset(recent->chains, 0, size_of_chains(recent));
  recent->entries[0] = (struct recent_line){0};
  recent->count = 0;
}

static uint32_t *chain_of(const struct recent_lines *recent, uint64_t number) {
  return &recent->chains[hash_mix(0, number) & recent->chain_mask];
}

/* What points at the line's entry, or else at the end of its chain. */
static uint32_t *find(const struct recent_lines *recent, uint64_t number) {
  uint32_t *pointer = chain_of(recent, number);
  while (*pointer && recent->entries[*pointer].number != number)
    pointer = &recent->entries[*pointer].next_in_chain;
  return pointer;
}

static void leave_ring(struct recent_line *entries, uint32_t index) {
  entries[entries[index].newer].older = entries[index].older;
  entries[entries[index].older].newer = entries[index].newer;
}

static uint32_t add(struct recent_lines *recent, uint64_t number) {
  struct recent_line *entries = recent->entries;
  uint32_t index = recent->count < recent->room ? ++recent->count : entries[0].newer;
  if (index == entries[0].newer) {
    leave_ring(entries, index);
    *find(recent, entries[index].number) = entries[index].next_in_chain;
  }
  uint32_t *chain = chain_of(recent, number);
  entries[index].number = number;
  entries[index].next_in_chain = *chain;
  return *chain = index;
}

bool recent_lines_access(struct recent_lines *recent, uint64_t number) {
  struct recent_line *entries = recent->entries;
  uint32_t found = *find(recent, number), index = found ? found : add(recent, number);
  if (found)
    leave_ring(entries, index);
  entries[index].newer = 0;
  entries[index].older = entries[0].older;
  entries[entries[0].older].newer = index;
  entries[0].older = index;
  return found;
}
