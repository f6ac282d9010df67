/* Which chunks a thread has loaded, stored and executed: three bits for each. This is lean code. */
#ifndef RUNTIME_FOOTPRINT_MARKS_H
#define RUNTIME_FOOTPRINT_MARKS_H

#include "memprof/contract.h"
#include "support/shadow.h"

enum mark { MARK_LOAD, MARK_STORE, MARK_CODE, MARK_COUNT };

enum { CHUNKS_IN_GROUP = 64, RECENT_STRETCHES = 4 };

struct chunk_group {
  uint64_t bits[MARK_COUNT];
  /* For loads and for stores: how many groups on either side are known to be full, if this is. */
  struct {
    uint32_t below, above;
  } full[MARK_CODE];
};

struct marks {
  struct shadow groups;
  uint32_t chunk_shift;
  uint64_t line_bits;                                      /* of the first 64 bytes */
  struct mprof_bounds recent[MARK_CODE][RECENT_STRETCHES]; /* where streams found all marked */
  unsigned next_recent;
  /* Makes a group; NULL without memory. Lean code cannot do that for itself. */
  struct chunk_group *(*make_group)(struct marks *marks, uint64_t index);
};

static inline struct chunk_group *marks_group(struct marks *marks, uint64_t index) {
  struct chunk_group *group = shadow_find(&marks->groups, index, sizeof *group);
  return __builtin_expect(group != NULL, 1) ? group : marks->make_group(marks, index);
}

/* Bits `first` to `last` of a group. */
static inline uint64_t bits_between(uint64_t first, uint64_t last) {
  return (UINT64_MAX << first % CHUNKS_IN_GROUP) & (UINT64_MAX >> (63 - last % CHUNKS_IN_GROUP));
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

/* The bits for some bytes of one group. */
static inline uint64_t marks_of_bytes(const struct marks *marks, uint64_t address, uint64_t size) {
  return bits_between(address >> marks->chunk_shift, (address + size - 1) >> marks->chunk_shift);
}

/* Likewise for the aligned 64 bytes around an address. */
static inline uint64_t marks_in_line(const struct marks *marks, uint64_t address) {
  return marks->line_bits << ((address & -MPROF_WINDOW_SIZE) >> marks->chunk_shift) %
                                 CHUNKS_IN_GROUP;
}

/* The marked addresses around one of a group's; empty if it is not marked itself. */
static inline struct mprof_bounds marks_run(const struct marks *marks,
                                            const struct chunk_group *group, enum mark mark,
                                            uint64_t address) {
  uint64_t chunk = address >> marks->chunk_shift, bit = chunk % CHUNKS_IN_GROUP;
  uint64_t gaps = ~group->bits[mark], above = gaps >> bit, below = gaps << (63 - bit);
  uint64_t low = below ? chunk + 1 - (uint64_t)__builtin_clzll(below) : chunk - bit;
  uint64_t high = above ? chunk + (uint64_t)__builtin_ctzll(above) : chunk - bit + CHUNKS_IN_GROUP;
  return (struct mprof_bounds){low << marks->chunk_shift, high << marks->chunk_shift};
}

static inline bool is_full(const struct chunk_group *group, enum mark mark) {
  return group && group->bits[mark] == UINT64_MAX;
}

static inline uint64_t group_size(const struct marks *marks) {
  return (uint64_t)CHUNKS_IN_GROUP << marks->chunk_shift;
}

/* Like marks_run for a full group, but goes on through its neighbours. */
static inline struct mprof_bounds marks_known_stretch(const struct marks *marks,
                                                      const struct chunk_group *group,
                                                      enum mark mark, uint64_t address) {
  uint64_t size = group_size(marks), start = address & -size;
  return (struct mprof_bounds){start - group->full[mark].below * size,
                               start + size + group->full[mark].above * size};
}

/* Whichever of those two applies. Each call also doubles how far a full group sees. */
struct mprof_bounds marks_stretch(const struct marks *marks, enum mark mark, uint64_t address);

/* `count` accesses of `size` bytes, `stride` apart. */
void marks_add_stream(struct marks *marks, enum mark mark, struct mprof_stream stream,
                      uint64_t size, uint64_t count);

#endif
