/* An ideal cache is fully associative and LRU. A miss in a real level is a conflict if an ideal
 * cache of its size would have hit, cold if it never held the line, and otherwise one of capacity.
 */
#ifndef RUNTIME_MISSES_IDEAL_CACHE_H
#define RUNTIME_MISSES_IDEAL_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Where the lines of one access differ, the latest in this order holds. */
enum cause { CAUSE_CONFLICT, CAUSE_CAPACITY, CAUSE_COLD, CAUSE_COUNT };

/* What is remembered of a line that has reached one level. Zero-initialise it. */
struct line {
  /* `newer` is NULL outside the ideal cache, and `older` only if the line was never in it. */
  struct line *newer, *older;
  uint64_t used; /* a bit for each unit touched since it was fetched */
  struct miss_source *fetcher, *evictor;
  /* In the first level: the time of the latest fetch, and the byte that it was for. */
  uint64_t fetched_at : 48, offset : 16;
};

/* Its lines form a ring in order of use. */
struct ideal_cache {
  struct line ring; /* its `older` is the newest line, and its `newer` the oldest */
  int64_t room;     /* in lines */
  bool write_allocate;
};

static inline void ideal_start(struct ideal_cache *cache, uint64_t lines, bool write_allocate) {
  *cache = (struct ideal_cache){
      {.newer = &cache->ring, .older = &cache->ring}, (int64_t)lines, write_allocate};
}

static inline void line_unlink(struct line *line) {
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a full ring has an oldest line */
  line->newer->older = line->older;
  line->older->newer = line->newer;
}

static inline void ideal_drop(struct ideal_cache *cache, struct line *line) {
  line_unlink(line);
  line->newer = NULL;
  cache->room++;
}

/* Accesses a line. Returns why the real cache missed, if it did. */
static inline enum cause ideal_access(struct ideal_cache *cache, struct line *line, bool is_store) {
  struct line *ring = &cache->ring;
  enum cause cause = CAUSE_CONFLICT;
  if (line->newer) {
    line_unlink(line);
  } else {
    cause = line->older ? CAUSE_CAPACITY : CAUSE_COLD;
    if (is_store && !cache->write_allocate)
      return cause;
    if (!cache->room)
      ideal_drop(cache, ring->newer);
    cache->room--;
  }
  line->newer = ring;
  line->older = ring->older;
  ring->older->newer = line;
  ring->older = line;
  return cause;
}

#endif
