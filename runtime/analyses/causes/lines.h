/* Every line that has reached one level, and that level's ideal cache. A line's `evictor` is NULL
 * while the real cache holds it, and its time is the thread's count of first-level fetches. */
#ifndef RUNTIME_ANALYSES_CAUSES_LINES_H
#define RUNTIME_ANALYSES_CAUSES_LINES_H

#include "runtime/misses/ideal_cache.h"
#include "settings/geometry.h"
#include "support/shadow.h"

struct lines {
  struct ideal_cache ideal;
  unsigned shift, unit_shift;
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

static inline void line_prefetch(struct lines *lines, uint64_t address) {
  shadow_prefetch(&lines->hints, address >> lines->shift, sizeof(struct line));
}

/* Whether the real cache holds it for an access that is being counted. */
static inline bool line_is_held(const struct line *line) { return line->fetcher && !line->evictor; }

typedef void line_visitor(struct line *line, uint64_t number, void *context);
void lines_visit_held(struct lines *lines, line_visitor *visit, void *context);

#endif
