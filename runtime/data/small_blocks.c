#include "runtime/data/small_blocks.h"

#include "runtime/data/guard.h"
#include "support/compiler.h"

#include <string.h>

enum {
  ZONE = 64 << 10,
  SLOT = 32,
  HALF = SLOT / 2,
  WORD = sizeof(uint64_t),
  LARGEST = (WORD - 1) * SLOT, /* so that all of a block's slots are in one word of marks */
  SIZE_BITS = 8,               /* of a palette's entry; the value has the rest */
  FIRST_INDEX = 16,            /* so that a mark below FIRST_MARK starts no block */
  FIRST_MARK = 2 * FIRST_INDEX,
  PALETTE = 128,
  /* A block of this size leaves no room for another to start in its second slot. */
  LONG_BLOCK = SLOT + HALF + 1,
  PROBES = 8,
  /* A sweep reads every mark, so it waits until this many blocks have been turned away. */
  REFUSALS_FOR_EACH_SWEEP = 64,
};

struct zone {
  struct lock lock; /* for changes. A live block's mark and entry stay put, so readers need none */
  uint8_t refusals;
  uint32_t palette[PALETTE];                /* 0 if unused */
  uint8_t marks[WORD + ZONE / SLOT + WORD]; /* with zeros on each side */
};

typedef struct zone *_Atomic zone_cell;

/* Offsets are within a zone. The size is 0 for no block. */
struct block {
  int32_t first, size;
  uint32_t value;
};

static uint8_t *mark_of(struct zone *zone, int32_t offset) {
  return zone->marks + (uint32_t)(offset + WORD * SLOT) / SLOT;
}

ALWAYS_INLINE struct block block_marked(const struct zone *zone, const uint8_t *mark) {
  uint8_t held = __atomic_load_n(mark, __ATOMIC_RELAXED);
  uint32_t entry = zone->palette[held >> 1], size = entry % (1U << SIZE_BITS);
  size += mark[1] & -(size >= LONG_BLOCK);
  return (struct block){(int32_t)(mark - zone->marks - WORD) * SLOT + (held & 1) * HALF,
                        (int32_t)size, entry >> SIZE_BITS};
}

/* A word of marks, with zero for those that start no block. */
ALWAYS_INLINE uint64_t starts_among(const uint8_t *marks) {
  uint64_t word;
  memcpy(&word, marks, WORD);
  return word & UINT64_MAX / UINT8_MAX * (uint8_t)-FIRST_MARK;
}

/* The last block that starts at or before an offset, if it is near enough to reach it. */
ALWAYS_INLINE struct block block_before(struct zone *zone, int32_t offset) {
  const uint8_t *mark = mark_of(zone, offset);
  mark -= *mark & !(offset & HALF); /* skips one that starts in the half after the offset */
  return block_marked(zone, mark - __builtin_clzll(starts_among(mark - (WORD - 1)) | 1) / 8);
}

ALWAYS_INLINE struct zone *zone_of(const struct small_blocks *blocks, uint64_t address) {
  zone_cell *cell = shadow_find(&blocks->zones, address / ZONE, sizeof *cell);
  return cell ? *cell : NULL;
}

static struct zone *add_zone(struct small_blocks *blocks, uint64_t address) {
  lock_acquire(&blocks->lock);
  zone_cell *cell = shadow_cell(&blocks->zones, address / ZONE, sizeof *cell);
  if (cell && !*cell)
    *cell = arena_allocate(&blocks->store, sizeof(struct zone));
  lock_release(&blocks->lock);
  return cell ? *cell : NULL;
}

uint32_t small_blocks_get(const struct small_blocks *blocks, uint64_t address) {
  struct zone *zone = zone_of(blocks, address);
  if (!zone)
    return 0;
  int32_t offset = (int32_t)(address % ZONE);
  struct block block = block_before(zone, offset);
  return (uint32_t)(offset - block.first) < (uint32_t)block.size ? block.value : 0;
}

/* Frees the palette's entries that no block uses. */
static void sweep(struct zone *zone) {
  bool is_used[PALETTE] = {0};
  for (size_t slot = 0; slot < sizeof zone->marks; slot++)
    is_used[zone->marks[slot] >> 1] = true;
  for (size_t index = 0; index < PALETTE; index++)
    if (!is_used[index])
      zone->palette[index] = 0;
}

/* Finds or adds an entry; 0 if there is no room. */
ALWAYS_INLINE uint32_t palette_index(struct zone *zone, uint32_t entry) {
  uint64_t hash = (uint32_t)(entry * 0x9e3779b1U);
  uint32_t first = FIRST_INDEX + (uint32_t)(hash * (PALETTE - FIRST_INDEX - PROBES + 1) >> 32);
  for (uint32_t index = first; index < first + PROBES; index++) {
    if (likely(zone->palette[index] == entry))
      return index;
    if (!zone->palette[index]) {
      zone->palette[index] = entry;
      return index;
    }
  }
  if (++zone->refusals % REFUSALS_FOR_EACH_SWEEP == 0)
    sweep(zone);
  return 0;
}

static void clear_offsets(struct zone *zone, int32_t first, int32_t end, loss_handler *lose) {
  uint8_t *mark = mark_of(zone, first - LARGEST);
  for (const uint8_t *last = mark_of(zone, end - 1); mark <= last; mark++) {
    uint64_t word = starts_among(mark);
    mark += word ? __builtin_ctzll(word) / 8 : WORD - 1;
    struct block block = block_marked(zone, mark);
    if (block.size && block.first < end && block.first + block.size > first) {
      *mark = 0;
      lose(block.value, (uint64_t)block.size);
    }
  }
}

bool small_blocks_add(struct small_blocks *blocks, uint64_t address, uint64_t size, uint32_t value,
                      loss_handler *lose) {
  if (size - 1 >= LARGEST || address % HALF || address % ZONE + size > ZONE ||
      value >> (32 - SIZE_BITS))
    return false;
  struct zone *zone = zone_of(blocks, address);
  if (unlikely(!zone) && !(zone = add_zone(blocks, address)))
    return false;
  int32_t first = (int32_t)(address % ZONE), end = first + (int32_t)size;
  guard_acquire(&zone->lock);
  /* A block that overlaps this one was freed unseen. */
  struct block last = block_before(zone, end - 1);
  if (!last.size)
    last = block_before(zone, first);
  if (unlikely(last.first + last.size > first))
    clear_offsets(zone, first, end, lose);
  uint8_t *mark = mark_of(zone, first);
  uint32_t rest = size >= LONG_BLOCK ? (uint32_t)(size - LONG_BLOCK) % FIRST_MARK : 0;
  uint32_t entry = value << SIZE_BITS | ((uint32_t)size - rest);
  uint32_t index = *mark >= FIRST_MARK ? 0 : palette_index(zone, entry);
  if (index && size >= LONG_BLOCK)
    mark[1] = (uint8_t)rest;
  if (index)
    __atomic_store_n(mark, (uint8_t)(index << 1 | (first & HALF) / HALF), __ATOMIC_RELEASE);
  guard_release(&zone->lock);
  return index;
}

uint64_t small_blocks_remove(struct small_blocks *blocks, uint64_t address, loss_handler *lose) {
  struct zone *zone = zone_of(blocks, address);
  if (!zone)
    return 0;
  int32_t offset = (int32_t)(address % ZONE);
  uint8_t *mark = mark_of(zone, offset);
  struct block block = block_marked(zone, mark);
  if (!block.size || block.first != offset)
    return 0;
  __atomic_store_n(mark, 0, __ATOMIC_RELEASE);
  lose(block.value, (uint64_t)block.size);
  return (uint64_t)block.size;
}

void small_blocks_clear(struct small_blocks *blocks, uint64_t address, uint64_t size,
                        loss_handler *lose) {
  uint64_t end = address + size, end_zone = (end + ZONE - 1) / ZONE, count;
  zone_cell *cells;
  for (uint64_t at = address / ZONE;
       size && (cells = shadow_next(&blocks->zones, &at, end_zone, &count, sizeof *cells));
       at += count) {
    for (uint64_t index = 0; index < count; index++) {
      struct zone *zone = cells[index];
      uint64_t base = (at + index) * ZONE;
      if (!zone)
        continue;
      guard_acquire(&zone->lock);
      clear_offsets(zone, (int32_t)(max_u64(address, base) - base),
                    (int32_t)min_u64(end - base, ZONE), lose);
      guard_release(&zone->lock);
    }
  }
}
