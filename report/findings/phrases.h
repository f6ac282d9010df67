/* Parts of sentences that several kinds of finding need. */
#ifndef REPORT_FINDINGS_PHRASES_H
#define REPORT_FINDINGS_PHRASES_H

#include "report/findings/suspects.h"

enum { MOST_OBJECTS = 32 };

/* A finding that is being written. */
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
  struct text share, evidence, advice;
};

void draft_add_object(struct draft *draft, row_id object);

/* "a, b, c" */
void say_object_names(struct text *out, const struct draft *draft);
/* "readings, 11.0 MiB, allocated at line 34" */
void say_objects(struct text *out, const struct draft *draft);
/* "the loop at line 26", with the file if that is not the finding's */
void say_loop(struct text *out, const struct draft *draft, row_id loop);
void say_loop_pair(struct text *out, const struct draft *draft, row_id outer, row_id inner);
/* "8 B of each 64 B line" */
void say_bytes_used(struct text *out, const struct draft *draft, int depth);
/* Whether the run allows the iterations of `outer`, and of the loops from there down to `inner`,
 * to be interleaved. Begins with a semicolon. */
void say_dependences(struct text *out, const struct draft *draft, row_id outer, row_id inner);

#endif
