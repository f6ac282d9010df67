/* Rows for other programs. */
#include "cli/print.h"

#include "cli/command.h"
#include "cli/output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum format parse_format(const char *name) {
  return choose("--format", name, (const char *[]){"text", "json", "csv", NULL});
}

json_t *packed_row(json_t *row) {
  char *text = must(json_dumps(row, JSON_REAL_PRECISION(12)));
  json_t *packed = json_string_nocheck(text);
  free(text);
  json_decref(row);
  return packed;
}

/* A row to a line, for grep and diff. */
static void print_json(const json_t *rows) {
  putchar('[');
  for (size_t index = 0; index < json_array_size(rows); index++) {
    json_t *row = json_incref(json_array_get(rows, index));
    row = json_is_string(row) ? row : packed_row(row);
    printf("%s\n%s", index ? "," : "", json_string_value(row));
    json_decref(row);
  }
  puts("\n]");
}

static void add_cell(struct text *cell, const json_t *value) {
  if (json_is_string(value)) {
    text_add(cell, json_string_value(value));
  } else if (json_is_integer(value)) {
    text_format(cell, "%lld", json_integer_value(value));
  } else if (json_is_array(value)) {
    for (size_t index = 0; index < json_array_size(value); index++) {
      text_add(cell, index ? "; " : "");
      add_cell(cell, json_array_get(value, index));
    }
  } else if (json_object_get(value, DESCRIPTION)) {
    text_add(cell, get_string(value, DESCRIPTION));
  } else if (json_object_size(value) == 3 && json_object_get(value, "column")) {
    text_format(cell, "%s:%" PRIu64 ":%" PRIu64, get_string(value, "file"),
                get_count(value, "line"), get_count(value, "column"));
  } else if (value && !json_is_null(value)) {
    char *json = must(json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12)));
    text_add(cell, json);
    free(json);
  }
}

/* As RFC 4180 has it. A spreadsheet would run text that starts like a formula, so an apostrophe
 * goes before that. */
static void add_field(struct text *record, const char *field, bool is_text) {
  bool is_formula = is_text && *field && strchr("=+-@\t\r", *field);
  if (!is_formula && !strpbrk(field, "\",\r\n")) {
    text_add(record, field);
    return;
  }
  text_add(record, is_formula ? "\"'" : "\"");
  for (; *field; field++)
    text_append(record, *field == '"' ? "\"\"" : field, *field == '"' ? 2 : 1);
  text_add(record, "\"");
}

/* The heading if `row` is NULL. The result lasts until the next call. */
static const char *record_of(json_t *keys, const json_t *row) {
  static struct text record, cell; /* kept, since mapping pages for each row would be slow */
  text_clear(&record);
  for (void *at = json_object_iter(keys); at;) {
    const json_t *value = json_object_get(row, json_object_iter_key(at));
    text_clear(&cell);
    add_cell(&cell, value);
    add_field(&record, row ? text_string(&cell) : json_object_iter_key(at), !json_is_number(value));
    at = json_object_iter_next(keys, at);
    text_add(&record, at ? "," : "\n");
  }
  if (record.truncated || cell.truncated)
    fail("out of memory");
  return text_string(&record);
}

json_t *packed_record(json_t *row) {
  json_t *packed = json_string_nocheck(record_of(row, row));
  json_decref(row);
  return packed;
}

static void print_csv(const json_t *rows) {
  json_t *keys = json_object();
  for (size_t index = 0; index < json_array_size(rows); index++)
    json_object_update_missing(keys, json_array_get(rows, index));
  fputs(record_of(keys, NULL), stdout);
  for (size_t index = 0; index < json_array_size(rows); index++) {
    const json_t *row = json_array_get(rows, index);
    fputs(json_is_string(row) ? json_string_value(row) : record_of(keys, row), stdout);
  }
  json_decref(keys);
}

void print_data(const json_t *rows, enum format format) {
  (format == FORMAT_JSON ? print_json : print_csv)(rows);
}
