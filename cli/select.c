#include "cli/select.h"

#include "cli/command.h"
#include "cli/output.h"
#include "cli/tree.h"
#include "support/sort.h"

#include <stdlib.h>
#include <string.h>

struct item {
  json_t *row;
  size_t position;
  long double weight; /* exact for every count */
  const char *text;
  bool matches;
};

struct items {
  struct item *at;
  size_t count;
};

static int find_event(const char *name) {
  int cost = COST_COUNT - 1;
  while (cost >= 0 && !same_name(name, cost_names[cost]))
    cost--;
  return cost;
}

_Noreturn static void refuse_event(const struct profile *profile, const char *name) {
  struct text known = {0};
  for (uint64_t rest = profile->measured; rest; rest &= rest - 1)
    text_format(&known, " %s", cost_names[__builtin_ctzll(rest)]);
  fail("the profile has no event \"%s\"; it has:%s", name, text_string(&known));
}

struct measure parse_measure(const struct profile *profile, const char *events,
                             struct measure usual) {
  if (!events)
    return usual;
  struct measure measure = {events, 0};
  struct slice list = slice_of(events);
  for (char *name; (name = next_name(&list, strchr(events, ',') ? ',' : '+')); free(name)) {
    int cost = find_event(name);
    if (cost < 0 || !profile_measures(profile, cost))
      refuse_event(profile, name);
    measure.costs |= UINT64_C(1) << cost;
  }
  return measure;
}

char *measure_keys(struct measure measure, const char *prefix) {
  struct text keys = {0};
  for (uint64_t rest = measure.costs; rest; rest &= rest - 1)
    text_format(&keys, "%s%s%s", text_size(&keys) ? "+" : "", prefix,
                cost_names[__builtin_ctzll(rest)]);
  char *result = format_string("%s", text_string(&keys));
  text_release(&keys);
  return result;
}

static const char *key_like(json_t *row, const char *name) {
  for (void *at = json_object_iter(row); at; at = json_object_iter_next(row, at))
    if (same_name(json_object_iter_key(at), name))
      return json_object_iter_key(at);
  return NULL;
}

const char *find_key(json_t *row, const char *name) {
  char *inclusive = format_string(INCLUSIVE "%s", name);
  const char *key = key_like(row, name);
  if (!key)
    key = key_like(row, inclusive);
  free(inclusive);
  if (key)
    return key;
  struct text keys = {0};
  for (void *at = json_object_iter(row); at; at = json_object_iter_next(row, at))
    text_format(&keys, " %s", json_object_iter_key(at));
  fail("there is no column \"%s\"; this table has:%s", name, text_string(&keys));
}

static void weigh_value(struct item *item, const json_t *value) {
  if (json_is_string(value)) {
    item->text = json_string_value(value);
  } else if (json_is_object(value)) {
    item->text = get_string(value, json_object_get(value, "name") ? "name" : "file");
    item->weight -= (long double)get_count(value, "line");
  } else if (json_is_integer(value)) {
    item->weight += (long double)json_integer_value(value);
  } else {
    item->weight += json_is_true(value) + json_real_value(value);
  }
}

/* Returns the total that shares are of: the run's for events, since inclusive costs overlap, and
 * otherwise that of the rows. */
static long double weigh(struct items items, const struct profile *profile, const char *order) {
  struct costs totals = profile_totals(profile);
  long double of_events = 0, of_rows = 0;
  bool all_events = true;
  struct slice list = slice_of(order);
  for (char *name; (name = next_name(&list, '+')); free(name)) {
    const char *key = find_key(items.at->row, name);
    int cost = find_event(key + (strstr(key, INCLUSIVE) == key ? strlen(INCLUSIVE) : 0));
    all_events &= cost >= 0;
    of_events += cost >= 0 ? (long double)totals.of[cost] : 0;
    for (struct item *item = items.at; item < items.at + items.count; item++)
      weigh_value(item, json_object_get(item->row, key));
  }
  for (const struct item *item = items.at; item < items.at + items.count; item++) {
    of_rows += item->weight;
    if (all_events)
      set_value(item->row, "share", json_real(of_events ? (double)(item->weight / of_events) : 0));
  }
  return all_events ? of_events : of_rows;
}

static bool mentions(json_t *value, const char *text) {
  bool found = json_is_string(value) && strcasestr(json_string_value(value), text);
  for (size_t index = 0; !found && index < json_array_size(value); index++)
    found = mentions(json_array_get(value, index), text);
  for (void *at = json_object_iter(value); !found && at; at = json_object_iter_next(value, at))
    found = mentions(json_object_iter_value(at), text);
  return found;
}

static int compare_items(const void *a, const void *b, void *reversed) {
  const struct item *left = a, *right = b;
  int order = strverscmp(left->text, right->text);
  if (!order)
    order = (left->weight < right->weight) - (left->weight > right->weight);
  if (*(bool *)reversed)
    order = -order;
  return order ? order : compare_u64(left->position, right->position);
}

struct arranging {
  const struct item *items;
  json_t *rows;
};

static void place_row(size_t item, size_t depth, bool leaving, void *context) {
  struct arranging *arranging = context;
  if (leaving)
    return;
  set_count(arranging->items[item - 1].row, "depth", depth);
  json_array_append(arranging->rows, arranging->items[item - 1].row);
}

/* Adds the missing ancestors behind the kept items, which have room for them, and lists all depth
 * first. A node's id is its position in `all`, from 1. */
static json_t *arrange_tree(struct items kept, const json_t *all) {
  size_t *item_of = allocate(json_array_size(all) + 1, sizeof *item_of);
  size_t *parents = allocate(json_array_size(all) + 1, sizeof *parents);
  for (size_t index = 0; index < kept.count; index++)
    item_of[kept.at[index].position + 1] = index + 1;
  for (size_t index = 0; index < kept.count; index++) {
    row_id parent = get_count(kept.at[index].row, "parent");
    if (parent && !item_of[parent]) {
      kept.at[kept.count++].row = row_at(all, parent);
      item_of[parent] = kept.count;
    }
    parents[index + 1] = item_of[parent];
  }
  struct arranging arranging = {kept.at, json_array()};
  walk_forest(parents, kept.count, place_row, &arranging);
  free(item_of);
  free(parents);
  return arranging.rows;
}

/* In a tree, all that lies below a match is wanted too. */
static struct items list_items(const json_t *rows, struct selection selection) {
  struct items items = {allocate(json_array_size(rows), sizeof *items.at), json_array_size(rows)};
  for (size_t index = 0; index < items.count; index++) {
    json_t *row = json_array_get(rows, index);
    row_id parent = selection.is_tree ? get_count(row, "parent") : 0;
    bool matches = !selection.match || (parent && items.at[parent - 1].matches) ||
                   mentions(row, selection.match);
    items.at[index] = (struct item){row, index, 0, "", matches};
  }
  return items;
}

json_t *select_rows(json_t *rows, const struct profile *profile, struct selection selection,
                    size_t *left_out) {
  struct items items = list_items(rows, selection), kept = {items.at, 0};
  long double total = selection.order && items.count ? weigh(items, profile, selection.order) : 0;
  if (selection.threshold && items.count && (!selection.order || *items.at->text))
    fail("--threshold needs --sort with a column of numbers");
  for (size_t index = 0; index < items.count && !selection.order; index++)
    items.at[index].weight = -(long double)index;
  size_t matching = 0;
  for (const struct item *item = items.at; item < items.at + items.count; item++) {
    matching += item->matches;
    if (item->matches &&
        (!selection.threshold || 100 * item->weight >= selection.threshold * total))
      kept.at[kept.count++] = *item;
  }
  qsort_r(kept.at, kept.count, sizeof *kept.at, compare_items, &selection.reversed);
  if (selection.top)
    kept.count = min_u64(kept.count, selection.top);
  json_t *selected = selection.is_tree ? arrange_tree(kept, rows) : json_array();
  for (size_t index = 0; index < kept.count && !selection.is_tree; index++)
    json_array_append(selected, kept.at[index].row);
  *left_out = matching - min_u64(matching, json_array_size(selected));
  free(items.at);
  json_decref(rows);
  return selected;
}
