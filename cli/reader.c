/* Strings and rows are added as any others would be, so those that turn out equal become one. The
 * file's numbers for them are therefore translated to the profile's. */
#include "cli/reader.h"

#include "cli/output.h"
#include "profile/schema.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* The profile's id for each of the file's numbers that has been read so far. */
struct numbering {
  uint64_t *ids;
  size_t count;
};

struct reader {
  struct profile *profile;
  struct text *problem;
  int *costs; /* for each of the file's events, an enum cost or -1 */
  size_t event_count;
  struct numbering strings, rows[TABLE_COUNT];
};

__attribute__((format(printf, 2, 3))) static bool damaged(struct reader *reader, const char *format,
                                                          ...) {
  va_list arguments;
  va_start(arguments, format);
  text_add(reader->problem, "is damaged: ");
  text_vformat(reader->problem, format, arguments);
  va_end(arguments);
  return false;
}

static bool is_text(const json_t *value, const char *text) {
  return json_is_string(value) && strcmp(json_string_value(value), text) == 0;
}

static bool read_events(struct reader *reader, const json_t *events) {
  if (!json_is_array(events))
    return damaged(reader, "it has no list of events");
  reader->event_count = json_array_size(events);
  reader->costs = allocate(reader->event_count, sizeof *reader->costs);
  for (size_t index = 0; index < reader->event_count; index++) {
    int cost = COST_COUNT - 1;
    while (cost >= 0 && !is_text(json_array_get(events, index), cost_names[cost]))
      cost--;
    reader->costs[index] = cost;
    if (cost >= 0)
      reader->profile->measured |= UINT64_C(1) << cost;
  }
  return true;
}

static bool read_bytes(struct reader *reader, const json_t *list, string_id *id) {
  char *bytes = allocate(json_array_size(list) + 1, 1);
  bool valid = json_is_array(list);
  for (size_t index = 0; valid && index < json_array_size(list); index++) {
    json_int_t byte = json_integer_value(json_array_get(list, index));
    valid = byte > 0 && byte <= UINT8_MAX;
    bytes[index] = (char)byte;
  }
  *id = profile_intern(reader->profile, bytes);
  free(bytes);
  return valid;
}

static bool read_strings(struct reader *reader, const json_t *strings) {
  if (!is_text(json_array_get(strings, 0), ""))
    return damaged(reader, "it has no list of strings");
  size_t count = json_array_size(strings);
  reader->strings = (struct numbering){allocate(count, sizeof(string_id)), count};
  for (size_t index = 0; index < count; index++) {
    const json_t *string = json_array_get(strings, index);
    if (json_is_string(string))
      reader->strings.ids[index] = profile_intern(reader->profile, json_string_value(string));
    else if (!read_bytes(reader, string, &reader->strings.ids[index]))
      return damaged(reader, "string %zu is neither text nor bytes", index);
  }
  return true;
}

static const char *read_costs(const struct reader *reader, const json_t *cell, uint64_t *costs) {
  if (!json_is_array(cell) || json_array_size(cell) > reader->event_count)
    return "is not a list of costs";
  for (size_t index = 0; index < json_array_size(cell); index++) {
    const json_t *count = json_array_get(cell, index);
    if (!json_is_integer(count))
      return "has a cost that is not a whole number";
    if (reader->costs[index] >= 0)
      costs[reader->costs[index]] = (uint64_t)json_integer_value(count);
  }
  return NULL;
}

/* NULL, or what is wrong with the cell. A row can refer only to rows before it, so there are no
 * cycles. */
static const char *read_cell(const struct reader *reader, const struct column *column,
                             const json_t *cell, uint64_t *word) {
  if (column->type == COLUMN_COSTS)
    return read_costs(reader, cell, word);
  if (!json_is_integer(cell))
    return "is not a whole number";
  *word = (uint64_t)json_integer_value(cell);
  if (!*word || (column->type != COLUMN_STRING && column->type != COLUMN_ROW))
    return NULL;
  const struct numbering *known =
      column->type == COLUMN_ROW ? &reader->rows[column->target] : &reader->strings;
  if (*word >= known->count)
    return column->type == COLUMN_ROW ? "refers to no earlier row" : "refers to no string";
  *word = known->ids[*word];
  return NULL;
}

/* `positions` says where each of our columns is in the file's rows, from 1, or 0 if it is not. */
static bool read_row(struct reader *reader, enum table_id table, const size_t *positions,
                     const json_t *row) {
  const struct schema *schema = &schemas[table];
  struct numbering *rows = &reader->rows[table];
  uint64_t words[MOST_ROW_WORDS] = {0}, *word = words;
  for (const struct column *column = schema->columns; column < schema->end;
       word += column_words(column++)) {
    size_t position = positions[column - schema->columns];
    const char *fault =
        position ? read_cell(reader, column, json_array_get(row, position - 1), word) : NULL;
    if (fault)
      return damaged(reader, "%s in row %zu of %s %s", column->name, rows->count, schema->name,
                     fault);
  }
  rows->ids[rows->count++] = profile_add(reader->profile, table, words);
  return true;
}

static bool read_table(struct reader *reader, enum table_id table, const json_t *value) {
  const struct schema *schema = &schemas[table];
  const json_t *names = json_object_get(value, "columns"), *rows = json_object_get(value, "rows");
  if (!json_is_array(names) || !json_is_array(rows))
    return damaged(reader, "the table %s lacks its columns or its rows", schema->name);
  size_t positions[MOST_ROW_WORDS] = {0};
  for (size_t index = 0; index < json_array_size(names); index++)
    for (const struct column *column = schema->columns; column < schema->end; column++)
      if (is_text(json_array_get(names, index), column->name))
        positions[column - schema->columns] = index + 1;
  reader->rows[table] = (struct numbering){allocate(json_array_size(rows) + 1, sizeof(row_id)), 1};
  for (size_t index = 0; index < json_array_size(rows); index++) {
    const json_t *row = json_array_get(rows, index);
    if (!json_is_array(row) || json_array_size(row) != json_array_size(names))
      return damaged(reader, "row %zu of %s does not match its columns", index + 1, schema->name);
    if (!read_row(reader, table, positions, row))
      return false;
  }
  return true;
}

/* Follows the column, if there is one, by which a table's rows refer to each other. */
static bool check_nesting(struct reader *reader, enum table_id table) {
  const struct schema *schema = &schemas[table];
  const struct column *column = schema->columns;
  size_t parent_word = 0;
  while (column < schema->end && column->target != table)
    parent_word += column_words(column++);
  if (column == schema->end)
    return true;
  uint32_t *depths = allocate(profile_count(reader->profile, table) + 1, sizeof *depths), depth = 0;
  for (row_id id = 1; id <= profile_count(reader->profile, table) && depth <= DEEPEST_NESTING; id++)
    depth = depths[id] = depths[profile_words(reader->profile, table, id)[parent_word]] + 1;
  free(depths);
  return depth <= DEEPEST_NESTING ||
         damaged(reader, "its %s are nested more than %d deep", schema->name, DEEPEST_NESTING);
}

static bool read_document(struct reader *reader, const json_t *document) {
  json_int_t version = json_integer_value(json_object_get(document, "version"));
  if (!is_text(json_object_get(document, "format"), "memprof") || version < 1) {
    text_add(reader->problem, "is JSON, but not a memprof profile");
    return false;
  }
  if (version > PROFILE_FORMAT_VERSION) {
    text_format(reader->problem,
                "is in format version %lld, but memprof " MEMPROF_VERSION
                " reads only up to %d; use a newer memprof",
                version, PROFILE_FORMAT_VERSION);
    return false;
  }
  const json_t *tables = json_object_get(document, "tables");
  if (!json_is_object(tables))
    return damaged(reader, "it has no tables");
  if (!read_events(reader, json_object_get(document, "events")) ||
      !read_strings(reader, json_object_get(document, "strings")))
    return false;
  for (int table = 0; table < TABLE_COUNT; table++) {
    const json_t *value = json_object_get(tables, schemas[table].name);
    if (value && !(read_table(reader, table, value) && check_nesting(reader, table)))
      return false;
  }
  if (reader->profile->truncated) {
    text_add(reader->problem, "does not fit in memory");
    return false;
  }
  reader->profile->truncated = json_is_true(json_object_get(document, "truncated"));
  return true;
}

static void explain_syntax(const json_error_t *error, size_t size, struct text *problem) {
  if (size == 0)
    text_add(problem, "is empty");
  else if (json_error_code(error) == json_error_stack_overflow)
    text_add(problem, "is nested too deeply to be a memprof profile");
  else if (error->line > 1 && (size_t)error->position >= size)
    text_format(problem, "is truncated: it ends in line %d", error->line);
  else if (json_error_code(error) == json_error_premature_end_of_input)
    text_add(problem, "is truncated: it ends in its first line");
  else
    text_format(problem, "is not a memprof profile: it is not JSON at line %d, column %d",
                error->line, error->column);
}

bool read_profile(struct profile *profile, const char *bytes, size_t size, struct text *problem) {
  json_error_t error;
  json_t *document = json_loadb(bytes, size, 0, &error);
  if (!document) {
    explain_syntax(&error, size, problem);
    return false;
  }
  struct reader reader = {.profile = profile, .problem = problem};
  bool valid = read_document(&reader, document);
  json_decref(document);
  free(reader.costs);
  free(reader.strings.ids);
  for (int table = 0; table < TABLE_COUNT; table++)
    free(reader.rows[table].ids);
  return valid;
}
