/* A profile as plain data: strings, and the tables of tables.def. The runtime fills one and the
 * command reads one back, so every report is written once. Nothing here calls malloc. */
#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H

#include "support/map.h"
#include "support/text.h"

enum { PROFILE_FORMAT_VERSION = 2 };

typedef uint64_t string_id; /* 0 is the empty string */
typedef uint64_t row_id;    /* from 1; 0 is no row */

enum cost {
#define COST(identifier, name, meaning) COST_##identifier,
#include "profile/costs.def"
#undef COST
  COST_COUNT
};

struct costs {
  uint64_t of[COST_COUNT];
};

enum node_kind { NODE_THREAD, NODE_FUNCTION, NODE_LOOP, NODE_REGION };

/* Where merged runs disagree, the latest in this order holds. */
enum verdict {
  VERDICT_NEVER_REPEATED, /* shown as unknown */
  VERDICT_PARALLEL,
  VERDICT_WITH_CLAUSES,
  VERDICT_UNKNOWN,
  VERDICT_SERIAL,
};

/* Ends the reason for a verdict that only the optimiser has made unknown. */
#define TRY_SOURCE_VIEW "; compile with MEMPROF_VIEW=source"

enum { ALL_THREADS = -1 };

#define NUMBER(name, rule) uint64_t name;
#define SIGNED(name, rule) int64_t name;
#define STRING(name, rule) string_id name;
#define ROW(name, table, rule) row_id name;
#define COSTS(name) struct costs name;
#define TABLE(table, row, columns)                                                                 \
  struct row##_row {                                                                               \
    columns                                                                                        \
  };
#include "profile/tables.def"
#undef TABLE
#undef COSTS
#undef ROW
#undef STRING
#undef SIGNED
#undef NUMBER

enum table_id {
#define TABLE(table, row, columns) TABLE_##table,
#include "profile/tables.def"
#undef TABLE
  TABLE_COUNT
};

struct table {
  struct vector rows;
  struct vector index; /* a hash table of rows by key */
};

/* Zero-initialise it. */
struct profile {
  uint64_t measured; /* a bit for each enum cost that the run counted */
  int older_version; /* of the file that it was read from; 0 if that is the current one */
  struct table strings;
  struct arena characters;
  struct text scratch; /* for profile_format */
  struct table tables[TABLE_COUNT];
  bool truncated; /* memory ran out, and rows are missing */
};

/* Leaves it empty. */
void table_release(struct table *table);
void profile_release(struct profile *profile);

/* NULL counts as the empty string, which is also the result if memory ran out. */
string_id profile_intern(struct profile *profile, const char *string);
string_id profile_format(struct profile *profile, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* 0 if the profile has no such string. */
string_id profile_find_string(const struct profile *profile, const char *string);
/* Lasts as long as the profile. */
const char *profile_string(const struct profile *profile, string_id id);

/* Adds a row, or combines it with the one that has its key. 0 if memory ran out. */
row_id profile_add(struct profile *profile, enum table_id table, const void *row);
/* The row that has this one's key, or 0. */
row_id profile_find(const struct profile *profile, enum table_id table, const void *row);

/* A row of zeros, wide enough for any table. What is written to it is lost. */
void *profile_blank_row(void);

/* For each table, such as `lines`: profile_add_line, profile_find_line, profile_line_count, and
 * profile_line, whose result lasts until the next row is added. Row 0 is blank, so an absent row
 * may be followed like any other. */
#define TABLE(table, row, columns)                                                                 \
  static inline row_id profile_add_##row(struct profile *profile, struct row##_row value) {        \
    return profile_add(profile, TABLE_##table, &value);                                            \
  }                                                                                                \
  static inline row_id profile_find_##row(const struct profile *profile, struct row##_row key) {   \
    return profile_find(profile, TABLE_##table, &key);                                             \
  }                                                                                                \
  static inline row_id profile_##row##_count(const struct profile *profile) {                      \
    return profile->tables[TABLE_##table].rows.count;                                              \
  }                                                                                                \
  static inline struct row##_row *profile_##row(const struct profile *profile, row_id id) {        \
    return id ? (struct row##_row *)profile->tables[TABLE_##table].rows.items + (id - 1)           \
              : (struct row##_row *)profile_blank_row();                                           \
  }
#include "profile/tables.def"
#undef TABLE

/* Replaces any earlier value. */
void profile_set_fact(struct profile *profile, const char *name, const char *value);
/* The empty string if there is no such fact. */
const char *profile_get_fact(const struct profile *profile, const char *name);

static inline bool profile_measures(const struct profile *profile, enum cost cost) {
  return profile->measured >> cost & 1;
}

static inline void costs_add(struct costs *sum, const struct costs *more) {
  for (int cost = 0; cost < COST_COUNT; cost++)
    sum->of[cost] += more->of[cost];
}

#endif
