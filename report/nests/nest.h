/* A loop nest as the profile models it, and the changes that can be tried on it. */
#ifndef REPORT_NESTS_NEST_H
#define REPORT_NESTS_NEST_H

#include "profile/linear.h"
#include "profile/profile.h"

enum { DEEPEST = MPROF_DEEPEST_NEST };

struct interval {
  int64_t low, high; /* both included */
};

struct part {
  enum mprof_part_kind kind;
  uint32_t flags;
  int depth;
  uint64_t latency;
  row_id place;
  string_id name;
  struct linear start, extent;
  struct interval range;             /* of a loop's counter, or of an access's bytes */
  const struct part *loops[DEEPEST]; /* those around it, and then a loop itself */
  const struct part *end;            /* what follows it and all that it holds */
  const struct part *array;          /* the lowest of the accesses whose ranges overlap its own */
};

struct nest {
  int count;
  struct part parts[MPROF_MOST_NEST_PARTS];
};

/* False if the profile's rows are no nest. Parts too large to reckon with become irregular. */
bool nest_load(struct nest *nest, const struct profile *profile, row_id id);

#define FOR_EACH_PART(each, first, end)                                                            \
  for (const struct part *each = (first); each < (end); each++)
/* The parts that a loop holds, at any depth. */
#define FOR_EACH_WITHIN(each, loop) FOR_EACH_PART (each, (loop) + 1, (loop)->end)

static inline bool is_access(const struct part *part) {
  return part->kind == MPROF_PART_LOAD || part->kind == MPROF_PART_STORE;
}
static inline bool is_irregular(const struct part *part) {
  return part->flags & MPROF_PART_IRREGULAR;
}
static inline bool is_linear_access(const struct part *part) {
  return is_access(part) && !is_irregular(part);
}
/* A piece is a run of accesses in one loop's body, with no inner loop between them. */
static inline bool starts_piece(const struct part *part) {
  return is_access(part) && (!is_access(part - 1) || part[-1].depth != part->depth);
}
static inline uint64_t magnitude(int64_t value) {
  return value < 0 ? -(uint64_t)value : (uint64_t)value;
}
/* How far an access moves in a step of the loop at a depth. */
static inline uint64_t stride_of(const struct part *access, int depth) {
  return magnitude(access->start.factors[depth]);
}

/* Linear inequalities: each of these is at least 0 wherever a loop runs. */
struct linear lower_bound(const struct part *loop), upper_bound(const struct part *loop);

/* A change to the loops around `inner`, or to the layout of the data.
 *
 * The band is the loops from depth `top` down to `inner`; it is empty if only the data changes. It
 * is first split around whatever else it holds. The loops beside `inner` may change like it. */
struct change {
  const struct part *inner;
  int top;
  int order[DEEPEST];      /* the depths, outermost first */
  int64_t tiles[DEEPEST];  /* by depth; loops over these go around the whole band */
  uint64_t pitch, padding; /* rows or planes that are `pitch` apart get that much longer */
  uint64_t stagger;        /* each array starts that much later than the one before */
};

/* The change that leaves all as it is. */
struct change no_change(const struct part *inner);

static inline bool moves_loops(const struct change *change) {
  return change->top <= change->inner->depth;
}

bool is_tiling(const struct change *change);

/* One of the perfect nests into which a band is split: its loops, and the parts in its body. */
struct unit {
  const struct part *loop; /* the innermost of the band's, or one beside that */
  const struct part *first, *end;
  bool is_changed;
};

/* Steps through a band's units, from a zeroed one. False after the last. */
bool next_unit(const struct change *change, struct unit *unit);

/* The bytes of new lines that a loop's own accesses reach in a step of the loop at a depth. */
uint64_t bytes_stepped(const struct part *loop, int depth, uint64_t line);

#endif
