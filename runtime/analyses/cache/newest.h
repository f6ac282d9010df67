/* Which accesses D1 need not see. Under every policy, touching the line that its set saw last
 * changes nothing, unless that makes it dirty. Knowing this takes no simulation, only a word for
 * each class of addresses, where a class is one or more whole sets.
 *
 * This is hook-safe code. */
#ifndef RUNTIME_ANALYSES_CACHE_NEWEST_H
#define RUNTIME_ANALYSES_CACHE_NEWEST_H

#include "runtime/analyses/cache/caches.h"

/* An address & this is the same throughout its class. */
static inline uint64_t class_mask_of(const struct shape *shape) {
  uint64_t way_size = shape->sets << shape->line_shift;
  uint64_t period = min_u64(way_size & -way_size, MOST_CLASSES * MPROF_WINDOW_SIZE);
  return period ? (period - 1) & -max_u64(1U << shape->line_shift, MPROF_WINDOW_SIZE) : 0;
}

ALWAYS_INLINE uint64_t class_of(const struct caches *caches, uint64_t address) {
  return (address & caches->class_mask) / MPROF_WINDOW_SIZE;
}

/* Whether the line that a class saw before the last is still there, and probes can tell which of
 * the two they used last. */
static inline bool keeps_second_newest(const struct shape *shape) {
  return shape->ways > 1 && shape->policy != POLICY_ROUND_ROBIN && shape->write_allocate &&
         class_mask_of(shape) >= MPROF_STAMPED_DISTANCE / 2;
}

/* A class's word is where a line starts, with these. It tells nothing without NEWEST_KNOWN. */
enum { NEWEST_DIRTY = 1, NEWEST_KNOWN = 2 };

ALWAYS_INLINE uint64_t newest_start(uint64_t newest) {
  return newest & ~(uint64_t)(NEWEST_DIRTY | NEWEST_KNOWN);
}

ALWAYS_INLINE bool newest_is(uint64_t newest, uint64_t start) {
  return (newest & ~(uint64_t)NEWEST_DIRTY) == start + NEWEST_KNOWN;
}

/* Whether an access to the line at `start` would change nothing. */
ALWAYS_INLINE bool newest_absorbs(uint64_t newest, uint64_t start, bool is_store) {
  return newest_is(newest, start) && is_store <= (newest & NEWEST_DIRTY);
}

/* The class's word once D1 has seen such an access, and holds the line. */
ALWAYS_INLINE uint64_t newest_after(uint64_t start, bool is_store) {
  return start + NEWEST_KNOWN + is_store;
}

/* Notes an access to the line at `start`. Returns whether D1 must see it. */
ALWAYS_INLINE bool newest_note(uint64_t *newest, const struct shape *shape, uint64_t start,
                               bool is_store) {
  if (newest_absorbs(*newest, start, is_store))
    return false;
  bool is_held = shape->write_allocate || !is_store || newest_is(*newest, start);
  *newest = is_held ? newest_after(start, is_store) : start;
  return true;
}

#endif
