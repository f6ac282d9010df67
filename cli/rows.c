#include "cli/rows.h"

#include "cli/output.h"
#include "cli/tree.h"
#include "profile/queries.h"
#include "report/layout.h"

#include <stdlib.h>
#include <string.h>

struct collection {
  struct row_sink sink;
  json_t *rows;
};

static void collect_row(struct row_sink *sink, json_t *row) {
  json_array_append_new(((struct collection *)sink)->rows, row);
}

json_t *collect_rows(row_maker *make, const struct profile *profile, const bool *wanted) {
  struct collection collection = {{collect_row, wanted, 0}, json_array()};
  make(profile, &collection.sink);
  return collection.rows;
}

json_t *string_value(const char *string) {
  json_t *value = json_string(string);
  if (value)
    return value;
  char *spelled = allocate(strlen(string) + 1, sizeof "\\xff"), *end = spelled;
  for (size_t length; *string; string += max_u64(length, 1)) {
    length = utf8_length(string);
    end = length ? mempcpy(end, string, length)
                 : end + sprintf(end, "\\x%02x", (unsigned char)*string);
  }
  value = json_string(spelled);
  free(spelled);
  return value;
}

json_t *taken_string_value(char *string) {
  json_t *value = string_value(string);
  free(string);
  return value;
}

json_t *ratio_value(uint64_t dividend, uint64_t divisor) {
  return divisor ? json_real((double)dividend / (double)divisor) : json_null();
}

void set_value(json_t *row, const char *key, json_t *value) {
  json_object_set_new_nocheck(row, key, value);
}

void set_count(json_t *row, const char *key, uint64_t count) {
  set_value(row, key, json_integer((json_int_t)count));
}

void set_string(json_t *row, const char *key, const struct profile *profile, string_id string) {
  set_value(row, key, string_value(profile_string(profile, string)));
}

const char *cost_key(enum cost cost, bool inclusive) {
  static const char *const inclusive_names[COST_COUNT] = {
#define COST(identifier, name, meaning) INCLUSIVE name,
#include "profile/costs.def"
#undef COST
  };
  return (inclusive ? inclusive_names : cost_names)[cost];
}

void set_costs(json_t *row, const struct profile *profile, const struct costs *costs,
               bool inclusive) {
  for (int cost = 0; cost < COST_COUNT; cost++)
    if (profile_measures(profile, cost))
      set_count(row, cost_key(cost, inclusive), costs->of[cost]);
}

void set_nonzero_costs(json_t *row, const struct profile *profile, const struct costs *costs,
                       bool inclusive) {
  for (int cost = 0; cost < COST_COUNT; cost++)
    if (profile_measures(profile, cost) && costs->of[cost])
      set_count(row, cost_key(cost, inclusive), costs->of[cost]);
}

static json_t *position_value(const struct profile *profile, string_id file, uint64_t line,
                              uint64_t column, const char *function) {
  json_t *position = json_object();
  set_string(position, "file", profile, file);
  set_count(position, "line", line);
  set_count(position, "column", column);
  if (!line)
    set_value(position, "function", string_value(function));
  return position;
}

void set_place(json_t *row, const struct profile *profile, row_id place) {
  const struct place_row *at = profile_place(profile, place);
  set_string(row, "file", profile, at->file);
  set_count(row, "line", at->line);
  set_count(row, "column", at->column);
  set_value(row, "function", string_value(place_function(profile, place)));
}

void add_to_list(json_t *row, const char *key, json_t *value) {
  add_once(json_object_get(row, key), value);
}

void add_once(json_t *list, json_t *value) {
  bool present = false;
  for (size_t index = 0; index < json_array_size(list); index++)
    present |= json_equal(json_array_get(list, index), value);
  if (present)
    json_decref(value);
  else
    json_array_append_new(list, value);
}

const char *get_string(const json_t *row, const char *key) {
  const char *string = json_string_value(json_object_get(row, key));
  return string ? string : "";
}

uint64_t get_count(const json_t *row, const char *key) {
  return (uint64_t)json_integer_value(json_object_get(row, key));
}

json_t *reference_value(const struct profile *profile, enum table_id table, row_id id) {
  if (!id)
    return json_null();
  switch (table) {
  case TABLE_places: {
    const struct place_row *place = profile_place(profile, id);
    return position_value(profile, place->file, place->line, place->column,
                          place_function(profile, id));
  }
  case TABLE_loops: {
    const struct loop_row *loop = profile_loop(profile, id);
    return position_value(profile, loop->file, loop->line, loop->column,
                          profile_string(profile, loop->function));
  }
  case TABLE_nodes:
    return json_pack("{sIso}", "id", (json_int_t)id, "name",
                     taken_string_value(node_name(profile, id)));
  case TABLE_functions:
    return string_value(profile_string(profile, profile_function(profile, id)->name));
  case TABLE_objects:
    return string_value(profile_string(profile, profile_object(profile, id)->name));
  case TABLE_fields:
    return string_value(profile_string(profile, profile_field(profile, id)->name));
  default:
    return json_integer((json_int_t)id);
  }
}

json_t *plain_row(const struct profile *profile, enum table_id table, const void *row) {
  const struct schema *schema = &schemas[table];
  const uint64_t *word = row;
  json_t *result = json_object();
  for (const struct column *column = schema->columns; column < schema->end;
       word += column_words(column++)) {
    if (column->type == COLUMN_COSTS)
      set_costs(result, profile, (const struct costs *)word,
                strcmp(column->name, "inclusive") == 0);
    else if (column->type == COLUMN_STRING)
      set_string(result, column->name, profile, *word);
    else if (column->type != COLUMN_ROW)
      set_count(result, column->name, *word);
    else if (strcmp(column->name, "place") == 0 && !json_object_get(result, "file"))
      set_place(result, profile, *word);
    else
      set_value(result, column->name, reference_value(profile, column->target, *word));
  }
  return result;
}

json_t *plain_rows(const struct profile *profile, enum table_id table) {
  json_t *rows = json_array();
  for (row_id id = 1; id <= profile_count(profile, table); id++)
    json_array_append_new(rows, plain_row(profile, table, profile_words(profile, table, id)));
  return rows;
}

struct chains chains_build(const struct profile *profile, enum table_id table) {
  row_id owners = profile_count(profile, schemas[table].columns->target);
  struct chains chains = {allocate(owners + 1, sizeof(row_id)),
                          allocate(profile_count(profile, table) + 1, sizeof(row_id))};
  for (row_id id = profile_count(profile, table); id > 0; id--) {
    row_id owner = *profile_words(profile, table, id);
    chains.next[id] = chains.first[owner];
    chains.first[owner] = id;
  }
  return chains;
}

void chains_release(struct chains *chains) {
  free(chains->first);
  free(chains->next);
}

row_id *first_places(const struct profile *profile, bool by_column) {
  row_id *first = allocate(profile_place_count(profile) + 1, sizeof *first);
  struct map seen = {0};
  for (row_id id = 1; id <= profile_place_count(profile); id++) {
    const struct place_row *place = profile_place(profile, id);
    struct map_key key = source_line_key(place);
    if (by_column)
      key.second |= place->column << 32;
    struct map_entry *entry = must(map_insert(&seen, key));
    if (!entry->number)
      entry->number = id;
    first[id] = entry->number;
  }
  map_release(&seen);
  return first;
}

void offer_source_rows(const struct profile *profile, enum table_id table, bool by_column,
                       void (*complete)(json_t *row), struct row_sink *sink) {
  const struct schema *schema = &schemas[table];
  row_id *first = first_places(profile, by_column);
  struct profile sums = {0};
  for (row_id id = 1; id <= profile_count(profile, table); id++) {
    uint64_t words[MOST_ROW_WORDS], *word = words;
    memcpy(words, profile_words(profile, table, id), schema->row_size);
    for (const struct column *column = schema->columns; column < schema->end;
         word += column_words(column++))
      if (column->target == TABLE_places)
        *word = first[*word];
    if (!profile_add(&sums, table, words))
      fail("out of memory");
  }
  free(first);
  for (row_id id = 1; id <= profile_count(&sums, table); id++) {
    if (!sink_wants_next(sink))
      continue;
    json_t *row = plain_row(profile, table, profile_words(&sums, table, id));
    if (complete)
      complete(row);
    sink->take(sink, row);
  }
  profile_release(&sums);
}
