#include "cli/views/views.h"

#include "cli/command.h"
#include "cli/output.h"

#include <stdlib.h>
#include <string.h>

const struct view *const view_lists[] = {run_views,      code_views,  loop_views, data_views,
                                         locality_views, reuse_views, NULL};

bool find_view(const char *name, struct view *view) {
  for (const struct view *const *list = view_lists; *list; list++) {
    for (const struct view *known = *list; known->name; known++) {
      if (same_name(name, known->name)) {
        *view = *known;
        return true;
      }
    }
  }
  for (int table = 0; table < TABLE_COUNT; table++) {
    if (same_name(name, schemas[table].name)) {
      *view = (struct view){.name = schemas[table].name, .table = table};
      return true;
    }
  }
  return false;
}

/* The analysis that fills a table that has no view of its own, if explain can stand in for it. */
static const char *analysis_of(const struct view *view) {
  static const char *const analyses[TABLE_COUNT] = {[TABLE_touches] = "objects",
                                                    [TABLE_miss_steps] = "causes",
                                                    [TABLE_refetches] = "causes",
                                                    [TABLE_sharers] = "sharing",
                                                    [TABLE_loop_reuse] = "reuse"};
  return view->analysis ? view->analysis : analyses[view->table];
}

bool view_is_estimated(const struct view *view, const struct profile *profile) {
  return analysis_of(view) && profile_estimates(profile, analysis_of(view));
}

/* A row of exact counts may have a few events that are estimates. */
static void mark_estimates(json_t *row, const struct view *view, const struct profile *profile) {
  if (view_is_estimated(view, profile)) {
    set_value(row, "estimated", json_true());
    return;
  }
  json_t *events = json_array();
  for (uint64_t rest = estimated_costs(profile); rest; rest &= rest - 1)
    if (json_object_get(row, cost_names[__builtin_ctzll(rest)]))
      json_array_append_new(events, json_string(cost_names[__builtin_ctzll(rest)]));
  if (json_array_size(events))
    json_object_set(row, "estimated_events", events);
  json_decref(events);
}

struct reading view_reading(const struct view *view) {
  table_set tables = view->rows || view->make ? view->tables : UINT64_C(1) << view->table;
  return (struct reading){tables ? all_tables_but(tables | TABLE_BIT(lines)) : 0, true};
}

/* What stands before an event's name, if `key` is one of the two placeholders; otherwise NULL. */
static const char *events_prefix(const char *key) {
  if (key && strcmp(key, OWN_EVENTS) == 0)
    return "";
  return key && strcmp(key, INCLUSIVE_EVENTS) == 0 ? INCLUSIVE : NULL;
}

struct marking {
  const struct view *view;
  const struct profile *profile;
  struct selection asked;
};

static json_t *mark_and_finish(json_t *row, const void *context) {
  const struct marking *marking = context;
  mark_estimates(row, marking->view, marking->profile);
  return marking->asked.finish ? marking->asked.finish(row, marking->asked.context) : row;
}

json_t *view_select(const struct view *view, const struct profile *profile,
                    struct selection selection, size_t *left_out) {
  char *events = NULL;
  if (!selection.order)
    selection.order = view->order;
  if (events_prefix(selection.order))
    selection.order = events = measure_keys(usual_measure(profile), events_prefix(selection.order));
  selection.is_tree = view->is_tree;
  struct marking marking = {view, profile, selection};
  selection.finish = mark_and_finish;
  selection.context = &marking;
  json_t *made = view->rows ? view->rows(profile) : NULL;
  json_t *rows =
      select_from((struct row_source){view->make, made, view->table}, profile, selection, left_out);
  json_decref(made);
  free(events);
  return rows;
}

static bool is_listed(const struct vector *columns, const char *key) {
  const struct shown *listed = columns->items;
  for (size_t index = 0; index < columns->count; index++)
    if (strcmp(listed[index].key, key) == 0)
      return true;
  return false;
}

static void add_column(struct vector *columns, struct shown column) {
  if (!is_listed(columns, column.key))
    *(struct shown *)must(vector_extend(columns, sizeof column, 1)) = column;
}

/* Those of a list that the user typed, shown as the view would show them. */
static void add_keys(struct vector *columns, const struct view *view, json_t *row, const char *keys,
                     char separator) {
  struct slice list = slice_of(keys);
  for (char *name; (name = next_name(&list, separator)); free(name)) {
    struct shown column = {find_key(row, name), AS_VALUE, NULL};
    for (const struct shown *known = view->columns; known && known->key; known++)
      if (strcmp(known->key, column.key) == 0 && !shows_own_position(known) &&
          known->as != AS_DETAIL)
        column = *known;
    add_column(columns, column);
  }
}

static void add_events(struct vector *columns, const struct view *view, json_t *row,
                       const char *prefix) {
  for (unsigned rest = USUAL_EVENTS & ~(view->is_of_data << COST_IR); rest; rest &= rest - 1) {
    const char *event = cost_names[__builtin_ctz(rest)];
    char *key = format_string("%s%s", prefix, event);
    if (json_object_get(row, key))
      add_column(columns, (struct shown){find_key(row, key), AS_VALUE, event});
    free(key);
  }
}

static void add_every_key(struct vector *columns, json_t *row) {
  for (void *at = json_object_iter(row); at; at = json_object_iter_next(row, at)) {
    const char *key = json_object_iter_key(at);
    if (strcmp(key, "file") == 0)
      add_column(columns, (struct shown){key, AS_SITE, "where"});
    else if (strcmp(key, "line") != 0 && strcmp(key, "column") != 0 && !strstr(key, "estimated"))
      add_column(columns, (struct shown){key, strcmp(key, "address") ? AS_NAME : AS_ADDRESS, NULL});
  }
}

/* What the user sorts by is always shown: first, unless the view has a place for it. */
static void add_order(struct vector *columns, const struct view *view, json_t *row,
                      const char *order) {
  size_t before = columns->count;
  add_keys(columns, view, row, order, '+');
  struct shown *listed = columns->items;
  for (; before < columns->count; before++) {
    struct shown added = listed[before];
    memmove(listed + 1, listed, before * sizeof *listed);
    *listed = added;
  }
}

void view_print(const struct view *view, const struct profile *profile, const json_t *rows,
                const char *order, const char *keys) {
  if (view->print && !keys) {
    view->print(profile, rows);
    return;
  }
  json_t *row = json_array_get(rows, 0);
  struct vector columns = {0};
  if (keys)
    add_keys(&columns, view, row, keys, ',');
  else if (!view->columns)
    add_every_key(&columns, row);
  for (const struct shown *column = view->columns; !keys && column && column->key; column++) {
    if (events_prefix(column->key))
      add_events(&columns, view, row, events_prefix(column->key));
    else
      add_column(&columns, *column);
  }
  if (order && !keys)
    add_order(&columns, view, row, order);
  must(vector_extend(&columns, sizeof(struct shown), 1));
  print_table(rows, columns.items);
  vector_release(&columns);
}
