/* The watched lines that have reached one level, and an ideal cache with their share of its room.
 */
#ifndef RUNTIME_ANALYSES_EXPLAIN_WATCHED_LEVEL_H
#define RUNTIME_ANALYSES_EXPLAIN_WATCHED_LEVEL_H

#include "runtime/misses/ideal_cache.h"
#include "settings/geometry.h"
#include "support/memory.h"

/* Its `evictor` is whoever was last seen to evict it, and its time is the thread's clock. */
struct watched_line {
  struct line line;
  uint64_t number;
  struct watched_line *outer; /* the same line in the next level, once it has reached that */
  uint32_t id;                /* dense, and used again once the line is dropped */
};

/* Zero-initialise it. */
struct watched_level {
  struct ideal_cache ideal;
  uint64_t period, all_lines;  /* of the sample; in the real level */
  struct watched_line **table; /* open addressing */
  size_t capacity, count;
  uint32_t ids;
  struct line *spare; /* dropped lines, chained by `older` */
  struct arena arena;
};

/* Takes the size of the sample's lines, which need not be the level's. */
void watched_level_start(struct watched_level *level, const struct geometry *geometry,
                         uint64_t line_size, uint64_t period);
void watched_level_release(struct watched_level *level);

/* NULL if the line has not reached the level. */
struct watched_line *watched_level_find(const struct watched_level *level, uint64_t number);
/* Adds it if need be; NULL without memory. */
struct watched_line *watched_level_reach(struct watched_level *level, uint64_t number);

/* The pointers that lead to a line's records, in order. The level must have a line. */
enum hop { HOP_TABLE, HOP_LINE, HOP_OUTER, HOP_COUNT };
void watched_level_prefetch(const struct watched_level *level, uint64_t number, enum hop hop);

/* The next line, or NULL. Start with *position at 0. */
struct watched_line *watched_level_next(const struct watched_level *level, size_t *position);

/* Keeps only the lines of a sparser sample. False without memory. */
bool watched_level_thin_out(struct watched_level *level, uint64_t period);

#endif
