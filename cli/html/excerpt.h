/* The part of a profile that a page holds: the weightiest rows of each table, and all that they
 * refer to. A row's weight is its largest share of anything that is counted. */
#ifndef CLI_HTML_EXCERPT_H
#define CLI_HTML_EXCERPT_H

#include "cli/reader.h"
#include "profile/schema.h"

/* The tables that no view of the page shows. */
extern const table_set unshown_tables;

struct excerpt {
  const struct profile *whole;
  struct profile part;
  /* These are indexed by the rows of the whole. */
  uint16_t *weights[TABLE_COUNT];
  bool *is_kept[TABLE_COUNT];
  uint32_t *ids[TABLE_COUNT]; /* in the part, or 0 */
};

/* The part starts empty. */
void excerpt_start(struct excerpt *excerpt, const struct profile *whole);
/* Makes the part anew, with about `most` rows of each table. */
void excerpt_choose(struct excerpt *excerpt, size_t most);
/* How many rows of a table are missing from the part. */
size_t excerpt_left_out(const struct excerpt *excerpt, enum table_id table);
void excerpt_release(struct excerpt *excerpt);

#endif
