/* Prints rows as JSON, as CSV, or as a table for people. */
#ifndef CLI_PRINT_H
#define CLI_PRINT_H

#include "cli/rows.h"

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV };

enum format parse_format(const char *name);

/* How a value is shown in a table. */
enum show {
  AS_VALUE,   /* by its type */
  AS_BYTES,   /* 11.0 MiB */
  AS_PERCENT, /* of a fraction */
  AS_CHANGE,  /* signed, and coloured */
  AS_ADDRESS,
  AS_NAME,    /* shortened if need be, and indented by the row's `depth` */
  AS_VERDICT, /* coloured */
  AS_WHERE,   /* the row's own file and line; the key is "file" */
  AS_SITE,    /* as AS_WHERE, or the position at another key, with its column */
  AS_DETAIL,  /* on lines of its own below the row, behind the heading */
};

/* A list of these ends with a null key. A column without any value is left out. */
struct shown {
  const char *key;
  enum show as;
  const char *heading; /* NULL for the key */
};

bool shows_own_position(const struct shown *column);

/* Takes a row and returns its JSON text, in a sixth of the memory. It can be printed only as JSON.
 */
json_t *packed_row(json_t *row);
/* Likewise for CSV, if every row has the same keys and one is left as it is, for the heading. */
json_t *packed_record(json_t *row);

/* As JSON or CSV. */
void print_data(const json_t *rows, enum format format);
void print_table(const json_t *rows, const struct shown *columns);
/* The same as a table of GitHub's Markdown, without details. */
void print_markdown(const json_t *rows, const struct shown *columns);
/* Below a table, says how many rows it lacks, if any. */
void print_left_out(size_t count);

#endif
