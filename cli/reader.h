/* Reads profile.json, which may have come from anywhere. */
#ifndef CLI_READER_H
#define CLI_READER_H

#include "cli/outline.h"
#include "profile/profile.h"

/* Of the tree, and of inlining. No program's stack has so many different functions. */
enum { DEEPEST_NESTING = 20000 };

typedef uint64_t table_set;
#define TABLE_BIT(table) (UINT64_C(1) << TABLE_##table)
_Static_assert(TABLE_COUNT <= 64, "a table_set has a bit for each table");

static inline bool has_table(table_set set, enum table_id table) { return set >> table & 1; }

/* What a command can do without, to save time and memory. Zero-initialised, it asks for all. */
struct reading {
  table_set skipped; /* and so are the tables that refer to these */
  /* The `lines` of places that differ only in their column become one row, and a table is indexed
   * only once it is searched. */
  bool is_for_report;
};

/* Skips all but these tables, those that they refer to, and the few that describe the run. */
table_set all_tables_but(table_set wanted);

/* Adds a document's rows to a profile, in which every string and row that is referred to then
 * exists. Otherwise returns false and appends the reason, worded to follow the file's name. Tables,
 * columns and events that this version does not know are passed over. */
bool read_profile(struct profile *profile, struct document document, struct reading reading,
                  struct text *problem);

#endif
