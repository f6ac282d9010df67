/* A report is a JSON array of rows, whatever form it is printed in. A row is flat, but for lists,
 * and for the small objects that stand for a source position or a tree node. */
#ifndef CLI_ROWS_H
#define CLI_ROWS_H

#include "profile/schema.h"

#include <jansson.h>

#define INCLUSIVE "inclusive_"
/* The key under which a row within a row says in words what it holds. */
#define DESCRIPTION "description"

/* Takes a report's rows one at a time, since all of them together may not fit in memory. */
struct row_sink {
  void (*take)(struct row_sink *sink, json_t *row); /* which it then owns */
  const bool *wanted;                               /* for each row from 1, or NULL for all */
  size_t number;                                    /* of the latest row that was offered */
};

/* Offers the next row, which is to be made and given to `take` only if it is wanted. */
static inline bool sink_wants_next(struct row_sink *sink) {
  sink->number++;
  return !sink->wanted || sink->wanted[sink->number];
}

/* Offers the same rows in the same order each time. */
typedef void row_maker(const struct profile *profile, struct row_sink *sink);

/* An array of the rows that are wanted, as in struct row_sink. */
json_t *collect_rows(row_maker *make, const struct profile *profile, const bool *wanted);

/* A JSON string of any bytes: one that is not UTF-8 is spelled \xNN. */
json_t *string_value(const char *string);
/* The same, of a string that it then frees. */
json_t *taken_string_value(char *string);
/* null if the divisor is 0. */
json_t *ratio_value(uint64_t dividend, uint64_t divisor);

void set_value(json_t *row, const char *key, json_t *value);
void set_count(json_t *row, const char *key, uint64_t count);
void set_string(json_t *row, const char *key, const struct profile *profile, string_id string);
/* "Ir", or if `inclusive`, "inclusive_Ir". */
const char *cost_key(enum cost cost, bool inclusive);
/* That key for each event that was measured. */
void set_costs(json_t *row, const struct profile *profile, const struct costs *costs,
               bool inclusive);
/* The same, without the events whose count is 0. */
void set_nonzero_costs(json_t *row, const struct profile *profile, const struct costs *costs,
                       bool inclusive);
/* Sets file, line, column and function. */
void set_place(json_t *row, const struct profile *profile, row_id place);
/* Appends to the list at `key`, unless the value is in it already. */
void add_to_list(json_t *row, const char *key, json_t *value);
void add_once(json_t *list, json_t *value);

/* "" and 0 for a key that is absent, or of another type. */
const char *get_string(const json_t *row, const char *key);
uint64_t get_count(const json_t *row, const char *key);

/* What stands for a row where another refers to it: {file, line, column} for a place or a loop,
 * {id, name} for a node, and the name of what has one. null for row 0. */
json_t *reference_value(const struct profile *profile, enum table_id table, row_id id);

/* A row of a table, with its columns as keys. A column called `place` is spread out by set_place.
 */
json_t *plain_row(const struct profile *profile, enum table_id table, const void *row);
/* Every row of a table, so that row `id` is at index id - 1. */
json_t *plain_rows(const struct profile *profile, enum table_id table);
/* The row of plain_rows for an id; NULL for 0, which the setters accept. */
static inline json_t *row_at(const json_t *rows, row_id id) { return json_array_get(rows, id - 1); }

/* The rows of a table that refer to each row of another, in their order:
 *
 *   for (row_id id = chains.first[owner]; id; id = chains.next[id]) */
struct chains {
  row_id *first, *next;
};

/* By the table's first column. */
struct chains chains_build(const struct profile *profile, enum table_id table);
void chains_release(struct chains *chains);

/* For each place, the first one at the same source position, which makes one of its inlined copies
 * and instantiations. For free(). */
row_id *first_places(const struct profile *profile, bool by_column);
/* As plain_rows, one at a time, but rows that differ only in such copies are combined. `complete`,
 * unless it is NULL, may change each. */
void offer_source_rows(const struct profile *profile, enum table_id table, bool by_column,
                       void (*complete)(json_t *row), struct row_sink *sink);

#endif
