/* tables.def as data, for code that treats every table alike. A row is an array of 64-bit words:
 * one for each column, or COST_COUNT for a column of costs. */
#ifndef PROFILE_SCHEMA_H
#define PROFILE_SCHEMA_H

#include "profile/profile.h"

enum column_type { COLUMN_NUMBER, COLUMN_SIGNED, COLUMN_STRING, COLUMN_ROW, COLUMN_COSTS };
enum column_rule { RULE_KEY, RULE_SUM, RULE_MIN, RULE_MAX, RULE_FIRST };

struct column {
  const char *name;
  enum column_type type;
  enum column_rule rule;
  enum table_id target; /* of a COLUMN_ROW */
};

struct schema {
  const char *name;
  const struct column *columns, *end;
  size_t row_size;
};

/* Room for a row of any table. */
union any_row {
#define TABLE(table, row, columns) struct row##_row as_##row;
#include "profile/tables.def"
#undef TABLE
};

enum { MOST_ROW_WORDS = sizeof(union any_row) / sizeof(uint64_t) };

extern const struct schema schemas[TABLE_COUNT];
extern const char *const cost_names[COST_COUNT], *const cost_meanings[COST_COUNT];

static inline size_t column_words(const struct column *column) {
  return column->type == COLUMN_COSTS ? COST_COUNT : 1;
}

static inline row_id profile_count(const struct profile *profile, enum table_id table) {
  return profile->tables[table].rows.count;
}

/* Frees a table's index, which is made again if a row is added or looked up. */
void profile_drop_index(struct profile *profile, enum table_id table);

/* `id` is not 0. */
static inline uint64_t *profile_words(const struct profile *profile, enum table_id table,
                                      row_id id) {
  return (uint64_t *)profile->tables[table].rows.items +
         (id - 1) * (schemas[table].row_size / sizeof(uint64_t));
}

#endif
