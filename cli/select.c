/* Rows are made twice: all of them, to be weighed and forgotten, and then those that were chosen.
 */
#include "cli/select.h"

#include "cli/command.h"
#include "cli/output.h"
#include "cli/tree.h"
#include "support/sort.h"

#include <stdlib.h>
#include <string.h>

struct item {
  size_t number, parent; /* of its row and of the parent's, from 1 */
  long double weight;    /* exact for every count */
  char *text;            /* or NULL */
  bool matches;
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
  const char *text = json_string_value(value);
  if (json_is_object(value)) {
    text = get_string(value, json_object_get(value, "name") ? "name" : "file");
    item->weight -= (long double)get_count(value, "line");
  } else if (json_is_integer(value)) {
    item->weight += (long double)json_integer_value(value);
  } else {
    item->weight += json_is_true(value) + json_real_value(value);
  }
  if (text) {
    free(item->text);
    item->text = must(strdup(text));
  }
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
  int order = strverscmp(left->text ? left->text : "", right->text ? right->text : "");
  if (!order)
    order = (left->weight < right->weight) - (left->weight > right->weight);
  if (*(bool *)reversed)
    order = -order;
  return order ? order : compare_u64(left->number, right->number);
}

struct weighing {
  struct row_sink sink;
  struct selection selection;
  /* After the first row, its `measured` is narrowed to the events of the order, so that rows are
   * cheap to make. select_from restores it. */
  struct profile *profile;
  json_t *keys; /* those of the order, as the rows spell them */
  bool is_by_events;
  long double event_total, row_total;
  struct vector items;
};

static void read_order(struct weighing *weighing, json_t *first_row) {
  struct costs totals = profile_totals(weighing->profile);
  struct slice list = slice_of(weighing->selection.order ? weighing->selection.order : "");
  weighing->profile->measured = 0;
  weighing->is_by_events = weighing->selection.order;
  for (char *name; weighing->selection.order && (name = next_name(&list, '+')); free(name)) {
    if (same_name(name, "share") && !key_like(first_row, name))
      fail("the share is of what is sorted by; sort by an event, such as D1mr+D1mw");
    const char *key = find_key(first_row, name);
    int cost = find_event(key + (strstr(key, INCLUSIVE) == key ? strlen(INCLUSIVE) : 0));
    json_array_append_new(weighing->keys, json_string(key));
    weighing->is_by_events &= cost >= 0;
    weighing->event_total += cost >= 0 ? (long double)totals.of[cost] : 0;
    weighing->profile->measured |= cost >= 0 ? UINT64_C(1) << cost : 0;
  }
}

/* In a tree, all that lies below a match is wanted too. */
static void weigh_row(struct row_sink *sink, json_t *row) {
  struct weighing *weighing = (struct weighing *)sink;
  const struct selection *selection = &weighing->selection;
  if (sink->number == 1)
    read_order(weighing, row);
  struct item *item = must(vector_extend(&weighing->items, sizeof *item, 1));
  const struct item *items = weighing->items.items;
  item->number = sink->number;
  item->parent = selection->is_tree ? get_count(row, "parent") : 0;
  item->matches = !selection->match || (item->parent && items[item->parent - 1].matches) ||
                  mentions(row, selection->match);
  item->weight = selection->order ? 0 : -(long double)item->number;
  for (size_t index = 0; index < json_array_size(weighing->keys); index++)
    weigh_value(item,
                json_object_get(row, json_string_value(json_array_get(weighing->keys, index))));
  weighing->row_total += item->weight;
  json_decref(row);
}

static void offer_rows(struct row_source source, const struct profile *profile,
                       struct row_sink *sink) {
  if (source.make)
    source.make(profile, sink);
  else if (!source.made)
    offer_source_rows(profile, source.table, true, NULL, sink);
  for (size_t index = 0; index < json_array_size(source.made); index++)
    if (sink_wants_next(sink))
      sink->take(sink, json_incref(json_array_get(source.made, index)));
}

/* Copies the items that are to be shown, in their order, and returns how many there are. Shares are
 * of the run's total for events, since inclusive costs overlap, and otherwise of the rows'. */
static size_t choose_items(const struct weighing *weighing, struct item *chosen) {
  struct selection selection = weighing->selection;
  const struct item *items = weighing->items.items, *end = items + weighing->items.count;
  long double total = weighing->is_by_events ? weighing->event_total : weighing->row_total;
  if (selection.threshold && items < end && (!selection.order || (items->text && *items->text)))
    fail("--threshold needs --sort with a column of numbers");
  size_t count = 0;
  for (const struct item *item = items; item < end; item++)
    if (item->matches &&
        (!selection.threshold || 100 * item->weight >= selection.threshold * total))
      chosen[count++] = *item;
  qsort_r(chosen, count, sizeof *chosen, compare_items, &selection.reversed);
  return selection.top ? min_u64(count, selection.top) : count;
}

/* Where each chosen row goes. Both arrays are indexed by its number. */
struct arrangement {
  struct row_sink sink;
  const struct weighing *weighing;
  const struct item *chosen;
  bool *is_chosen;
  struct seat {
    size_t index, depth;
  } * seats;
  json_t *rows;
};

static void reserve_seat(size_t item, size_t depth, bool leaving, void *context) {
  struct arrangement *arrangement = context;
  if (leaving)
    return;
  size_t number = arrangement->chosen[item - 1].number;
  arrangement->is_chosen[number] = true;
  arrangement->seats[number] = (struct seat){json_array_size(arrangement->rows), depth};
  json_array_append_new(arrangement->rows, json_null());
}

/* Adds the missing ancestors behind the chosen items, which have room for them, and seats all depth
 * first. Rows that are not of a tree are all roots. */
static void arrange(struct arrangement *arrangement, struct item *chosen, size_t count) {
  const struct vector *all = &arrangement->weighing->items;
  size_t *item_of = allocate(all->count + 1, sizeof *item_of);
  size_t *parents = allocate(all->count + 1, sizeof *parents);
  for (size_t index = 0; index < count; index++)
    item_of[chosen[index].number] = index + 1;
  for (size_t index = 0; index < count; index++) {
    size_t parent = chosen[index].parent;
    if (parent && !item_of[parent]) {
      chosen[count++] = ((const struct item *)all->items)[parent - 1];
      item_of[parent] = count;
    }
    parents[index + 1] = item_of[parent];
  }
  walk_forest(parents, count, reserve_seat, arrangement);
  free(item_of);
  free(parents);
}

static void seat_row(struct row_sink *sink, json_t *row) {
  struct arrangement *arrangement = (struct arrangement *)sink;
  const struct weighing *weighing = arrangement->weighing;
  long double weight = ((const struct item *)weighing->items.items)[sink->number - 1].weight;
  if (weighing->is_by_events)
    set_value(row, "share",
              json_real(weighing->event_total ? (double)(weight / weighing->event_total) : 0));
  if (weighing->selection.is_tree)
    set_count(row, "depth", arrangement->seats[sink->number].depth);
  if (weighing->selection.finish)
    row = weighing->selection.finish(row, weighing->selection.context);
  json_array_set_new(arrangement->rows, arrangement->seats[sink->number].index, row);
}

json_t *select_from(struct row_source source, const struct profile *profile,
                    struct selection selection, size_t *left_out) {
  struct weighing weighing = {.sink.take = weigh_row,
                              .selection = selection,
                              .profile = (struct profile *)profile,
                              .keys = json_array()};
  uint64_t measured = profile->measured;
  offer_rows(source, profile, &weighing.sink);
  weighing.profile->measured = measured;
  size_t count = weighing.items.count;
  struct item *chosen = allocate(count, sizeof *chosen);
  struct arrangement arrangement = {.sink.take = seat_row,
                                    .weighing = &weighing,
                                    .chosen = chosen,
                                    .is_chosen = allocate(count + 1, sizeof(bool)),
                                    .seats = allocate(count + 1, sizeof(struct seat)),
                                    .rows = json_array()};
  arrange(&arrangement, chosen, choose_items(&weighing, chosen));
  free(chosen);
  arrangement.sink.wanted = arrangement.is_chosen;
  offer_rows(source, profile, &arrangement.sink);

  *left_out = 0;
  for (struct item *item = weighing.items.items; count--; item++) {
    *left_out += item->matches && !arrangement.is_chosen[item->number];
    free(item->text);
  }
  vector_release(&weighing.items);
  json_decref(weighing.keys);
  free(arrangement.is_chosen);
  free(arrangement.seats);
  return arrangement.rows;
}

json_t *select_rows(json_t *rows, const struct profile *profile, struct selection selection,
                    size_t *left_out) {
  json_t *selected = select_from((struct row_source){.made = rows}, profile, selection, left_out);
  json_decref(rows);
  return selected;
}
