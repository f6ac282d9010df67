/* Which chunks a thread has loaded, stored and executed: three bits for each. This is hook-safe
 * code. */
#ifndef RUNTIME_ANALYSES_FOOTPRINT_MARKS_H
#define RUNTIME_ANALYSES_FOOTPRINT_MARKS_H

#include "arch/x86_64/registers.h"
#include "memprof/contract.h"
#include "support/bits.h"
#include "support/bounds.h"
#include "support/check.h"
#include "support/shadow.h"

enum mark { MARK_LOAD, MARK_STORE, MARK_CODE, MARK_COUNT };

enum { USUAL_CHUNK = 16, CHUNKS_IN_GROUP = 64, RECENT_STRETCHES = 4 };

struct chunk_group {
  uint64_t bits[MARK_COUNT];
  /* For loads and for stores: how many groups on either side are known to be full, if this is. */
  struct {
    uint16_t below, above;
  } full[MARK_CODE];
};

/* The quick hooks' own: a bit for each of a group's lines that is wholly marked, and is in no
 * sample. Most traps need no more, so these lie apart, where they take less of the real cache. */
struct plain_lines {
  uint16_t of[MARK_CODE];
};

struct marks {
  struct shadow groups, plain_lines;
  uint32_t chunk_shift;
  struct bounds recent[MARK_CODE][RECENT_STRETCHES]; /* where streams found all marked */
  unsigned next_recent;
  /* Makes a group and its plain lines; NULL without memory. Hook-safe code cannot do that for
   * itself. */
  struct chunk_group *(*make_group)(struct marks *marks, uint64_t index);
  struct shadow_hints hints, plain_hints; /* for the same leaves of each */
};

/* NULL unless marks_group has lately given a neighbour. */
static inline struct chunk_group *marks_hinted_group(struct marks *marks, uint64_t index) {
  const struct shadow_hint *hint = shadow_hint_for(&marks->hints, index);
  if (!shadow_hint_holds(hint, index))
    return NULL;
  struct chunk_group *group = (struct chunk_group *)hint->leaf + index % SHADOW_LEAF_CELLS;
  if (!group)
    __builtin_unreachable();
  return group;
}

static inline struct chunk_group *marks_group(struct marks *marks, uint64_t index) {
  struct chunk_group *group = marks_hinted_group(marks, index);
  if (group)
    return group;
  group = shadow_find(&marks->groups, index, sizeof *group);
  DEBUG_CHECK(IS_HOOK_SAFE(marks->make_group));
  group = group ? group : marks->make_group(marks, index);
  if (!group)
    return NULL;
  shadow_hint_set(shadow_hint_for(&marks->hints, index), index, group, sizeof *group);
  shadow_hint_set(shadow_hint_for(&marks->plain_hints, index), index,
                  shadow_find(&marks->plain_lines, index, sizeof(struct plain_lines)),
                  sizeof(struct plain_lines));
  return group;
}

/* For a group that marks_hinted_group gives. */
static inline struct plain_lines *marks_plain_lines(struct marks *marks, uint64_t index) {
  return (struct plain_lines *)shadow_hint_for(&marks->plain_hints, index)->leaf +
         index % SHADOW_LEAF_CELLS;
}

/* Bits `first` to `last` of a group. */
static inline uint64_t bits_between(uint64_t first, uint64_t last) {
  return (UINT64_C(2) << last % CHUNKS_IN_GROUP) - (UINT64_C(1) << first % CHUNKS_IN_GROUP);
}

/* Returns the group of the last byte, or NULL without memory. */
static inline struct chunk_group *marks_add(struct marks *marks, enum mark mark, uint64_t address,
                                            uint64_t size) {
  uint64_t first = address >> marks->chunk_shift, last = (address + size - 1) >> marks->chunk_shift;
  for (;;) {
    uint64_t stop = min_u64(last, first | (CHUNKS_IN_GROUP - 1));
    struct chunk_group *group = marks_group(marks, first / CHUNKS_IN_GROUP);
    if (group)
      group->bits[mark] |= bits_between(first, stop);
    if (stop == last || !group)
      return group;
    first = stop + 1;
  }
}

/* NULL if the group of an address has not been made. */
static inline struct chunk_group *marks_find(const struct marks *marks, uint64_t address) {
  return shadow_find(&marks->groups, (address >> marks->chunk_shift) / CHUNKS_IN_GROUP,
                     sizeof(struct chunk_group));
}

static inline struct chunk_group *marks_find_quickly(struct marks *marks, uint64_t address) {
  return marks_hinted_group(marks, (address >> marks->chunk_shift) / CHUNKS_IN_GROUP);
}

/* The bits for some bytes of one group. */
static inline uint64_t marks_of_bytes(const struct marks *marks, uint64_t address, uint64_t size) {
  return bits_between(address >> marks->chunk_shift, (address + size - 1) >> marks->chunk_shift);
}

/* Marked addresses around one of a group's; empty if it is not marked itself. They stop a chunk
 * short where all 64 are in a row, which saves a branch. */
static inline struct bounds marks_run(const struct marks *marks, const struct chunk_group *group,
                                      enum mark mark, uint64_t address) {
  uint64_t chunk = address >> marks->chunk_shift;
  struct bit_run run = bit_run_around(group->bits[mark], chunk % CHUNKS_IN_GROUP);
  return (struct bounds){(chunk + 1 - run.below) << marks->chunk_shift, (chunk + run.above)
                                                                            << marks->chunk_shift};
}

static inline bool is_full(const struct chunk_group *group, enum mark mark) {
  return group && group->bits[mark] == UINT64_MAX;
}

static inline uint64_t group_size(const struct marks *marks) {
  return (uint64_t)CHUNKS_IN_GROUP << marks->chunk_shift;
}

/* Widens bounds within a group by the neighbours that are known to be full, if it is. */
static inline struct bounds marks_widen(const struct marks *marks, const struct chunk_group *group,
                                        enum mark mark, struct bounds run) {
  return (struct bounds){run.low - group->full[mark].below * group_size(marks),
                         run.high + group->full[mark].above * group_size(marks)};
}

/* Those two together. Each call also doubles how far a full group sees. */
struct bounds marks_stretch(const struct marks *marks, enum mark mark, uint64_t address);

/* `count` accesses of `size` bytes, `stride` apart. */
void marks_add_stream(struct marks *marks, enum mark mark, struct mprof_stream stream,
                      uint64_t size, uint64_t count);

#endif
