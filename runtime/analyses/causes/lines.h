/* What is remembered of every line that has reached one level. The lines that a fully associative
 * LRU cache of the level's size would hold, the ideal cache, form a ring in order of use. */
#ifndef RUNTIME_ANALYSES_CAUSES_LINES_H
#define RUNTIME_ANALYSES_CAUSES_LINES_H

#include "settings/geometry.h"
#include "support/shadow.h"

/* Where the lines of one access differ, the latest in this order holds. */
enum cause { CAUSE_CONFLICT, CAUSE_CAPACITY, CAUSE_COLD, CAUSE_COUNT };

struct line {
  /* `newer` is NULL outside the ideal cache, and `older` only if the line was never in it. */
  struct line *newer, *older;
  uint64_t used; /* a bit for each unit touched since it was fetched */
  struct miss_source *fetcher;
  struct miss_source *evictor; /* NULL while the real cache holds it */
  /* In the first level: the thread's count of fetches at the latest one, and the byte it was for.
   */
  uint64_t fetched_at : 48, offset : 16;
};

struct lines {
  struct line ring; /* its `older` is the newest line, and its `newer` the oldest */
  uint64_t room;    /* in the ideal cache, in lines */
  unsigned shift, unit_shift;
  bool write_allocate;
  struct shadow shadow;
  struct shadow_hints hints;
};

/* Takes zeroed memory, or lines that were released. */
void lines_start(struct lines *lines, const struct geometry *geometry);
void lines_release(struct lines *lines);

/* By its number; NULL without memory. */
static inline struct line *line_at(struct lines *lines, uint64_t number) {
  return shadow_hinted_cell(&lines->shadow, &lines->hints, number, sizeof(struct line));
}

static inline void line_unlink(struct line *line) {
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a full ring has an oldest line */
  line->newer->older = line->older;
  line->older->newer = line->newer;
}

/* Accesses a line of the ideal cache. Returns why the real cache missed, if it did. */
static inline enum cause line_access(struct lines *lines, struct line *line, bool is_store) {
  struct line *ring = &lines->ring;
  enum cause cause = CAUSE_CONFLICT;
  if (line->newer) {
    line_unlink(line);
  } else {
    cause = line->older ? CAUSE_CAPACITY : CAUSE_COLD;
    if (is_store && !lines->write_allocate)
      return cause;
    if (lines->room) {
      lines->room--;
    } else {
      struct line *oldest = ring->newer;
      line_unlink(oldest);
      oldest->newer = NULL;
    }
  }
  line->newer = ring;
  line->older = ring->older;
  ring->older->newer = line;
  ring->older = line;
  return cause;
}

/* Whether the real cache holds it for an access that is being counted. */
static inline bool line_is_held(const struct line *line) { return line->fetcher && !line->evictor; }

typedef void line_visitor(struct line *line, uint64_t number, void *context);
void lines_visit_held(struct lines *lines, line_visitor *visit, void *context);

#endif
