/* How a packed level turns addresses into sets and keys, and back. */
#ifndef SIMULATOR_PACKED_WAYS_H
#define SIMULATOR_PACKED_WAYS_H

#include "simulator/level.h"

enum { REGION_SHIFT = 32, ADDRESS_BITS = 47, LINE_BITS = 6 };
#define MAPPABLE_LINES (UINT64_C(1) << (ADDRESS_BITS - LINE_BITS))

_Static_assert(1 << LINE_BITS == USUAL_LINE, "");

/* How a level finds a line's set. The quickest that suits it serves, and all agree. */
enum indexing { INDEX_USUAL_SETS, INDEX_BY_MASK, INDEX_BY_DIVISION };

/* What a loop needs, kept where no store to a row can change it. */
struct packed {
  struct cache_level *level;
  char *sets;
  uint64_t set_count, oldest;
  uint32_t set_bits; /* if the count is a power of two */
  uint64_t reciprocal;
  bool has_listeners;
  /* Constants, for each of which the compiler makes a loop of its own. */
  uint32_t lanes;
  enum depth depth;
  enum indexing indexing;
  bool is_contended;
};

ALWAYS_INLINE struct packed packed_of(struct cache_level *level, uint32_t lanes, enum depth depth,
                                      enum indexing indexing, bool is_contended) {
  const struct shape *shape = &level->storage.shape;
  uint64_t set_count = indexing == INDEX_USUAL_SETS ? SETS_IN_GROUP : shape->sets;
  return (struct packed){.level = level,
                         .sets = level->storage.sets,
                         .set_count = set_count,
                         .oldest = shape->ways - 1,
                         .set_bits = (uint32_t)__builtin_ctzll(set_count),
                         .reciprocal = shape->reciprocal,
                         .has_listeners = level->filled || level->evicted,
                         .lanes = lanes,
                         .depth = depth,
                         .indexing = indexing,
                         .is_contended = is_contended};
}

/* How many times the lines below an address go round the sets. */
ALWAYS_INLINE uint64_t rounds_below(struct packed packed, uint64_t address) {
  uint64_t line = address / USUAL_LINE;
  if (packed.indexing != INDEX_BY_DIVISION)
    return line >> packed.set_bits;
  /* Exact for every address that can be mapped. Dropping the rest keeps the set in range. */
  return (uint64_t)((unsigned __int128)(line % MAPPABLE_LINES) * packed.reciprocal >> 64);
}

ALWAYS_INLINE uint64_t set_of(struct packed packed, uint64_t address) {
  uint64_t line = address / USUAL_LINE;
  if (packed.indexing != INDEX_BY_DIVISION)
    return line & (packed.set_count - 1);
  return line % MAPPABLE_LINES - rounds_below(packed, address) * packed.set_count;
}

/* Keys and regions are those of the address a way further on, so that no key is 0. */
ALWAYS_INLINE uint32_t key_of(struct packed packed, uint64_t address) {
  return (uint32_t)(rounds_below(packed, address) + 1) << 1;
}

ALWAYS_INLINE uint32_t region_of(struct packed packed, uint64_t address) {
  return (uint32_t)((address + packed.set_count * USUAL_LINE) >> REGION_SHIFT);
}

/* The one region that may use its low bits. At 0 that is always region 0, so elsewhere 0 is none.
 */
ALWAYS_INLINE uint32_t *owner_of(struct packed packed, uint32_t region) {
  return &packed.level->regions[region % (1U << PACKED_REGION_BITS)];
}

ALWAYS_INLINE bool claim_region(struct packed packed, uint64_t address) {
  uint32_t region = region_of(packed, address), *owner = owner_of(packed, region);
  if (unlikely(!*owner) && owner != packed.level->regions)
    *owner = region;
  return *owner == region;
}

/* False if a request reaches a region whose low bits are another's. */
ALWAYS_INLINE bool claim_regions(struct packed packed, const struct request *request) {
  return claim_region(packed, request->address) && claim_region(packed, request_last_byte(request));
}

/* The line that a way of a set holds. */
ALWAYS_INLINE uint64_t address_in(struct packed packed, uint32_t way, uint64_t set) {
  uint64_t way_size = packed.set_count * USUAL_LINE, above = (way >> 1) * way_size;
  if (packed.depth != DEPTH_LL)
    above = (uint64_t)*owner_of(packed, (uint32_t)(above >> REGION_SHIFT)) << REGION_SHIFT |
            (uint32_t)above;
  return above - way_size + set * USUAL_LINE;
}

ALWAYS_INLINE uint32_t *row_of(struct packed packed, uint64_t set) {
  return (uint32_t *)packed.sets + set * packed.lanes;
}

ALWAYS_INLINE uint32_t *open_set(struct packed packed, uint64_t set) {
  if (packed.is_contended)
    lock_acquire(lock_of(&packed.level->storage, set));
  return row_of(packed, set);
}

ALWAYS_INLINE void close_set(struct packed packed, uint64_t set) {
  if (packed.is_contended)
    lock_release(lock_of(&packed.level->storage, set));
}

#endif
