/* Sorts and thins out the rows of a report. */
#ifndef CLI_SELECT_H
#define CLI_SELECT_H

#include "cli/rows.h"
#include "profile/queries.h"

struct selection {
  const char *order; /* keys joined by '+', whose values are added; NULL keeps the rows' order */
  bool reversed;
  uint64_t top;      /* 0 for all */
  double threshold;  /* the least share of the order's total, in percent */
  const char *match; /* text that a row must have in one of its names, or NULL */
  bool is_tree;      /* rows have `id` and `parent`, and are kept with their ancestors */
  /* Unless it is NULL, takes each chosen row as soon as that is made, and returns what to keep. */
  json_t *(*finish)(json_t *row, const void *context);
  const void *context;
};

/* Where rows come from: `make`, or else the array `made`, or else offer_source_rows for `table`. */
struct row_source {
  row_maker *make;
  const json_t *made;
  enum table_id table;
};

/* Numbers come largest first and texts in alphabetical order, or a tree's rows depth first with a
 * `depth`. Rows that are ordered by events gain a `share` of the run's total. Takes the rows, and
 * sets *left_out to how many of them the top and the threshold removed. */
json_t *select_rows(json_t *rows, const struct profile *profile, struct selection selection,
                    size_t *left_out);
/* The same, holding only the rows that it returns. */
json_t *select_from(struct row_source source, const struct profile *profile,
                    struct selection selection, size_t *left_out);

/* The row's own spelling of a key; fails if it has none. Where it has only inclusive events, an
 * event means that. */
const char *find_key(json_t *row, const char *name);

/* Those that are shown unless the user says otherwise: instructions, accesses, and the misses of
 * the first and the last data level. */
enum {
  USUAL_EVENTS = 1 << COST_IR | 1 << COST_DR | 1 << COST_DW | 1 << COST_D1MR | 1 << COST_D1MW |
                 1 << COST_DLMR | 1 << COST_DLMW
};

/* Reads "D1mr+D1mw" or "D1mr,D1mw", or gives `usual` for NULL. Fails on an event that was not
 * measured. */
struct measure parse_measure(const struct profile *profile, const char *events,
                             struct measure usual);
/* The inverse, with a prefix before each event. For free(). */
char *measure_keys(struct measure measure, const char *prefix);

#endif
