/* One set of I1, which need not be told of its hits.
 *
 * Under LRU, probes only write a time stamp somewhere, and a set catches up when it must evict.
 * Its ways form a ring, sorted by the last use that the set knows of. The oldest is the victim
 * unless its stamp turns out to have moved on, in which case it goes to its place and the next is
 * tried. The result is exactly LRU. Under round-robin hits change nothing anyway. Under PLRU only
 * hits on a set's newest line do, so only those may go untold.
 *
 * This is hook-safe code. */
#ifndef RUNTIME_ANALYSES_CACHE_CODE_SET_H
#define RUNTIME_ANALYSES_CACHE_CODE_SET_H

#include "simulator/plru.h"
#include "simulator/shape.h"
#include "support/memory.h"

struct way {
  uint64_t tag; /* the line's number + 1; 0 while empty */
  uint64_t stamp;
  uint32_t listeners; /* the first, or 0 */
};

struct code_set {
  uint32_t cursor;   /* the oldest way; under PLRU the newest */
  struct way ways[]; /* followed by the PLRU tree */
};

struct code_cache {
  struct shape shape;
  char *sets;
};

static inline size_t code_set_size(const struct shape *shape) {
  size_t tree = shape->policy == POLICY_PLRU ? (shape->ways + 7) / 8 * 8 : 0;
  return sizeof(struct code_set) + shape->ways * sizeof(struct way) + tree;
}

ALWAYS_INLINE struct code_set *code_set_of(const struct code_cache *level, uint64_t line) {
  return (struct code_set *)(level->sets + shape_set(&level->shape, line) * level->shape.set_size);
}

ALWAYS_INLINE struct way *set_find(struct code_set *set, uint32_t ways, uint64_t line) {
  for (struct way *way = set->ways, *end = way + ways; way != end; way++)
    if (way->tag == line + 1)
      return way;
  return NULL;
}

ALWAYS_INLINE uint32_t ring_next(uint32_t index, uint32_t ways) {
  return index + 1 == ways ? 0 : index + 1;
}
ALWAYS_INLINE uint32_t ring_previous(uint32_t index, uint32_t ways) {
  return (index ? index : ways) - 1;
}

/* Gives a way a later stamp and moves it past those older than `beyond`. Returns where it is now.
 */
ALWAYS_INLINE struct way *ring_raise(struct code_set *set, uint32_t ways, struct way *way,
                                     uint64_t stamp, uint64_t beyond) {
  struct way raised = {way->tag, stamp, way->listeners};
  for (uint32_t next = ring_next((uint32_t)(way - set->ways), ways);
       next != set->cursor && set->ways[next].stamp < beyond; next = ring_next(next, ways)) {
    *way = set->ways[next];
    way = &set->ways[next];
  }
  *way = raised;
  return way;
}

/* Drops the oldest way and adds another, before those whose stamps are at least `before`. */
ALWAYS_INLINE struct way *ring_rotate(struct code_set *set, uint32_t ways, struct way added,
                                      uint64_t before) {
  uint32_t index = set->cursor, oldest = set->cursor = ring_next(index, ways);
  while (index != oldest && unlikely(set->ways[ring_previous(index, ways)].stamp >= before)) {
    set->ways[index] = set->ways[ring_previous(index, ways)];
    index = ring_previous(index, ways);
  }
  set->ways[index] = added;
  return &set->ways[index];
}

/* When a way's line was last used, as far as probes have recorded; or any of its uses that was
 * later than `enough`. */
typedef uint64_t last_use_function(void *context, struct way *way, uint64_t enough);

/* Leaves the least recently used way at the cursor, and returns it. */
ALWAYS_INLINE struct way *ring_catch_up(struct code_set *set, uint32_t ways,
                                        last_use_function *last_use, void *context) {
  uint64_t newest = set->ways[ring_previous(set->cursor, ways)].stamp;
  for (;;) {
    struct way *oldest = &set->ways[set->cursor];
    uint64_t next = set->ways[ring_next(set->cursor, ways)].stamp;
    uint64_t stamp = last_use(context, oldest, max_u64(next, newest));
    if (stamp <= next)
      return oldest;
    ring_rotate(set, ways, (struct way){oldest->tag, stamp, oldest->listeners}, stamp);
  }
}

ALWAYS_INLINE struct way *set_victim(struct code_set *set, uint32_t ways, enum policy policy,
                                     last_use_function *last_use, void *context) {
  if (policy == POLICY_LRU)
    return ring_catch_up(set, ways, last_use, context);
  if (policy == POLICY_ROUND_ROBIN)
    return &set->ways[set->cursor];
  struct way *victim = &set->ways[plru_victim((uint8_t *)&set->ways[ways], ways)];
  struct way *empty = victim->tag ? set_find(set, ways, UINT64_MAX) : NULL;
  return empty ? empty : victim;
}

/* A hit that the set is told of. Returns where the way is now. */
ALWAYS_INLINE struct way *set_hit(struct code_set *set, uint32_t ways, enum policy policy,
                                  struct way *way, uint64_t stamp) {
  if (policy == POLICY_LRU && stamp >= way->stamp)
    return ring_raise(set, ways, way, stamp, stamp + 1);
  if (policy == POLICY_PLRU) {
    set->cursor = (uint32_t)(way - set->ways);
    plru_touch((uint8_t *)&set->ways[ways], ways, set->cursor);
  }
  return way;
}

/* Puts a line in place of the way that set_victim chose. */
ALWAYS_INLINE struct way *set_fill(struct code_set *set, uint32_t ways, enum policy policy,
                                   struct way *victim, uint64_t line, uint64_t stamp) {
  struct way added = {line + 1, stamp, 0};
  if (policy != POLICY_PLRU)
    return ring_rotate(set, ways, added, policy == POLICY_LRU ? stamp + 1 : UINT64_MAX);
  *victim = added;
  return set_hit(set, ways, policy, victim, stamp);
}

#endif
