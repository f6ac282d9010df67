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
  struct document document;
  struct reading reading;
  struct text *problem;
  int *costs; /* for each of the file's events, an enum cost or -1 */
  size_t event_count;
  const json_t *string_list;
  struct numbering strings, rows[TABLE_COUNT];
  struct map line_places; /* for first_place_of_line */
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

static bool intern_string(struct reader *reader, size_t number) {
  const json_t *string = json_array_get(reader->string_list, number);
  string_id *id = &reader->strings.ids[number];
  if (!json_is_string(string))
    return read_bytes(reader, string, id);
  *id = profile_intern(reader->profile, json_string_value(string));
  return true;
}

/* Text waits until a row needs it, unless the whole document is to become the profile. */
static bool read_strings(struct reader *reader, const json_t *strings) {
  if (!is_text(json_array_get(strings, 0), ""))
    return damaged(reader, "it has no list of strings");
  size_t count = json_array_size(strings);
  reader->string_list = strings;
  reader->strings = (struct numbering){allocate(count, sizeof(string_id)), count};
  for (size_t index = 0; index < count; index++)
    if (!(reader->reading.skipped && json_is_string(json_array_get(strings, index))) &&
        !intern_string(reader, index))
      return damaged(reader, "string %zu is neither text nor bytes", index);
  return true;
}

static const char *read_costs(const struct reader *reader, struct cursor *cursor, uint64_t *costs) {
  if (!cursor_take(cursor, '['))
    return "is not a list of costs";
  if (cursor_take(cursor, ']'))
    return NULL;
  size_t index = 0;
  do {
    uint64_t count;
    if (index == reader->event_count)
      return "is not a list of costs";
    if (!cursor_integer(cursor, &count))
      return "has a cost that is not a whole number";
    if (reader->costs[index] >= 0)
      costs[reader->costs[index]] = count;
    index++;
  } while (cursor_take(cursor, ','));
  return cursor_take(cursor, ']') ? NULL : "is not a list of costs";
}

/* NULL, or what is wrong with the cell. A row can refer only to rows before it, so there are no
 * cycles. A string keeps the file's number for now. */
static const char *read_cell(const struct reader *reader, const struct column *column,
                             struct cursor *cursor, uint64_t *word) {
  if (column->type == COLUMN_COSTS)
    return read_costs(reader, cursor, word);
  if (!cursor_integer(cursor, word))
    return "is not a whole number";
  if (column->type == COLUMN_STRING && *word >= reader->strings.count)
    return "refers to no string";
  if (column->type != COLUMN_ROW || !*word)
    return NULL;
  if (*word >= reader->rows[column->target].count)
    return "refers to no earlier row";
  *word = reader->rows[column->target].ids[*word];
  return NULL;
}

/* Translates the strings within a row's key, or those outside it. Returns whether any of the others
 * would be new to the profile. */
static bool translate_strings(struct reader *reader, const struct schema *schema, uint64_t *word,
                              bool keys) {
  bool has_new = false;
  for (const struct column *column = schema->columns; column < schema->end;
       word += column_words(column++)) {
    if (column->type != COLUMN_STRING || !*word)
      continue;
    bool is_new = !reader->strings.ids[*word];
    if (keys != (column->rule == RULE_KEY)) {
      has_new |= is_new;
      continue;
    }
    if (is_new)
      intern_string(reader, *word);
    *word = reader->strings.ids[*word];
  }
  return has_new;
}

static row_id first_place_of_line(struct reader *reader, row_id id) {
  const struct place_row *place = profile_place(reader->profile, id);
  struct map_key key = {place->function << 32 | place->inlined_at,
                        hash_mix(hash_mix(0, place->file << 32 | place->within), place->line)};
  struct map_entry *entry = must(map_insert(&reader->line_places, key));
  if (!entry->number)
    entry->number = id;
  return entry->number;
}

/* A row that is there already keeps its strings. They often differ from run to run, and would pile
 * up in a merged profile. */
static row_id add_row(struct reader *reader, enum table_id table, union any_row *row) {
  uint64_t *words = (uint64_t *)row;
  if (table == TABLE_lines && reader->reading.is_for_report)
    row->as_line.place = first_place_of_line(reader, row->as_line.place);
  if (!translate_strings(reader, &schemas[table], words, true) ||
      !profile_find(reader->profile, table, row))
    translate_strings(reader, &schemas[table], words, false);
  return profile_add(reader->profile, table, row);
}

/* Where a column of the file goes in our row. `column` is NULL for one that we do not know. */
struct cell {
  const struct column *column;
  size_t word;
};

static struct cell find_cell(const struct schema *schema, const json_t *name) {
  struct cell cell = {schema->columns, 0};
  while (cell.column < schema->end && !is_text(name, cell.column->name))
    cell.word += column_words(cell.column++);
  return cell.column < schema->end ? cell : (struct cell){0};
}

static bool read_row(struct reader *reader, enum table_id table, const struct cell *cells,
                     size_t cell_count, struct cursor *cursor) {
  const struct schema *schema = &schemas[table];
  struct numbering *rows = &reader->rows[table];
  union any_row row;
  memset(&row, 0, schema->row_size);
  bool matches = cursor_take(cursor, '[');
  for (size_t index = 0; matches && index < cell_count; index++) {
    const struct column *column = cells[index].column;
    const char *fault = NULL;
    if (index && !cursor_take(cursor, ','))
      matches = false;
    else if (column)
      fault = read_cell(reader, column, cursor, (uint64_t *)&row + cells[index].word);
    else
      cursor_skip_value(cursor);
    if (fault)
      return damaged(reader, "%s in row %zu of %s %s", column->name, rows->count, schema->name,
                     fault);
  }
  if (!matches || !cursor_take(cursor, ']'))
    return damaged(reader, "row %zu of %s does not match its columns", rows->count, schema->name);
  rows->ids[rows->count++] = add_row(reader, table, &row);
  return true;
}

static table_set tables_referred_to(enum table_id table) {
  table_set set = 0;
  for (const struct column *column = schemas[table].columns; column < schemas[table].end; column++)
    if (column->type == COLUMN_ROW)
      set |= UINT64_C(1) << column->target;
  return set;
}

table_set all_tables_but(table_set wanted) {
  wanted |= TABLE_BIT(facts) | TABLE_BIT(notes) | TABLE_BIT(caches) | TABLE_BIT(footprints) |
            TABLE_BIT(ranks);
  for (int table = TABLE_COUNT - 1; table >= 0; table--)
    wanted |= has_table(wanted, table) ? tables_referred_to(table) : 0;
  return ~wanted;
}

static bool is_referred_to(enum table_id table) {
  table_set set = 0;
  for (int later = table; later < TABLE_COUNT; later++)
    set |= tables_referred_to(later);
  return has_table(set, table);
}

static bool read_rows(struct reader *reader, enum table_id table, const struct cell *cells,
                      size_t cell_count, struct cursor cursor) {
  if (!cursor_take(&cursor, '['))
    return damaged(reader, "the table %s lacks its rows", schemas[table].name);
  if (cursor_take(&cursor, ']'))
    return true;
  do {
    if (!read_row(reader, table, cells, cell_count, &cursor))
      return false;
  } while (cursor_take(&cursor, ','));
  return cursor_take(&cursor, ']') ||
         damaged(reader, "the rows of %s do not end", schemas[table].name);
}

static bool read_table(struct reader *reader, enum table_id table, const json_t *value) {
  enum { SHORTEST_ROW = sizeof "[]," - 1 };
  if (has_table(reader->reading.skipped, table))
    return true;
  const json_t *names = json_object_get(value, "columns");
  struct cursor rows;
  if (!json_is_array(names) ||
      !outline_rows(reader->document, json_object_get(value, "rows"), &rows))
    return damaged(reader, "the table %s lacks its columns or its rows", schemas[table].name);
  struct cell *cells = allocate(json_array_size(names), sizeof *cells);
  for (size_t index = 0; index < json_array_size(names); index++)
    cells[index] = find_cell(&schemas[table], json_array_get(names, index));
  /* Only the ids that are used take memory. */
  struct numbering *numbering = &reader->rows[table];
  size_t most_rows = (size_t)(rows.end - rows.at) / SHORTEST_ROW + 1;
  *numbering = (struct numbering){allocate(most_rows + 1, sizeof(row_id)), 1};
  bool valid = read_rows(reader, table, cells, json_array_size(names), rows);
  if (!is_referred_to(table)) {
    free(numbering->ids);
    *numbering = (struct numbering){0};
  }
  if (reader->reading.is_for_report)
    profile_drop_index(reader->profile, table);
  map_release(&reader->line_places);
  document_passed(reader->document, rows.end);
  free(cells);
  return valid;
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
  reader->profile->older_version = version < PROFILE_FORMAT_VERSION ? (int)version : 0;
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

bool read_profile(struct profile *profile, struct document document, struct reading reading,
                  struct text *problem) {
  json_t *outline = outline_of(document);
  if (!outline) {
    json_error_t error;
    json_t *whole = json_loadb(document.bytes, document.size, 0, &error);
    if (whole)
      text_add(problem, "is JSON, but not a memprof profile");
    else
      explain_syntax(&error, document.size, problem);
    json_decref(whole);
    return false;
  }
  for (int table = 0; table < TABLE_COUNT; table++)
    if (tables_referred_to(table) & reading.skipped)
      reading.skipped |= UINT64_C(1) << table;
  struct reader reader = {
      .profile = profile, .document = document, .reading = reading, .problem = problem};
  bool valid = read_document(&reader, outline);
  json_decref(outline);
  free(reader.costs);
  free(reader.strings.ids);
  for (int table = 0; table < TABLE_COUNT; table++)
    free(reader.rows[table].ids);
  return valid;
}
