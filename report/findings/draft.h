/* A finding that is being written: a root, and the suspects that were folded into it. */
#ifndef REPORT_FINDINGS_DRAFT_H
#define REPORT_FINDINGS_DRAFT_H

#include "report/findings/suspects.h"

enum { MOST_OBJECTS = 32 };

struct draft {
  const struct inquiry *inquiry;
  struct profile *profile;
  const struct suspect *root;
  row_id place;
  row_id objects[MOST_OBJECTS];
  size_t object_count;
  /* Over the suspects of the root's kind. */
  struct costs costs;
  struct level_evidence levels[DATA_LEVELS];
  uint64_t page_faults, splits, shared_lines, transfers;

  struct cure cure;
  struct text share, evidence, advice, gain;
};

static inline void draft_add_object(struct draft *draft, row_id object) {
  for (size_t index = 0; index < draft->object_count; index++)
    if (draft->objects[index] == object)
      return;
  if (object && draft->object_count < MOST_OBJECTS)
    draft->objects[draft->object_count++] = object;
}

static inline const struct cache_row *cache_at(const struct draft *draft, int depth) {
  return &draft->inquiry->levels[depth].cache;
}

static inline const char *level_at(const struct draft *draft, int depth) {
  return profile_string(draft->profile, cache_at(draft, depth)->level);
}

static inline uint64_t line_size(const struct draft *draft) {
  return draft->inquiry->depths ? cache_at(draft, 0)->line : USUAL_LINE;
}

/* The step of the inner loop as the source has it, if that is known, or else between misses. */
static inline uint64_t root_stride(const struct draft *draft) {
  return draft->root->source_stride ? draft->root->source_stride : steady_stride(draft->root);
}

#endif
