#include "profile/schema.h"

_Static_assert(COST_COUNT <= 64, "profile.measured has one bit for each cost");

const char *const cost_names[COST_COUNT] = {
#define COST(identifier, name, meaning) name,
#include "profile/costs.def"
#undef COST
};

const char *const cost_meanings[COST_COUNT] = {
#define COST(identifier, name, meaning) meaning,
#include "profile/costs.def"
#undef COST
};

#define NUMBER(name, rule) {#name, COLUMN_NUMBER, RULE_##rule, TABLE_COUNT},
#define SIGNED(name, rule) {#name, COLUMN_SIGNED, RULE_##rule, TABLE_COUNT},
#define STRING(name, rule) {#name, COLUMN_STRING, RULE_##rule, TABLE_COUNT},
#define ROW(name, table, rule) {#name, COLUMN_ROW, RULE_##rule, TABLE_##table},
#define COSTS(name) {#name, COLUMN_COSTS, RULE_SUM, TABLE_COUNT},
#define TABLE(table, row, columns) static const struct column table##_columns[] = {columns};
#include "profile/tables.def"
#undef TABLE

const struct schema schemas[TABLE_COUNT] = {
#define TABLE(table, row, columns)                                                                 \
  {#table, table##_columns, table##_columns + COUNT_OF(table##_columns), sizeof(struct row##_row)},
#include "profile/tables.def"
#undef TABLE
};
