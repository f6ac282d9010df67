#include "cli/views/findings.h"

#include "cli/output.h"
#include "report/layout.h"

#include <inttypes.h>
#include <string.h>

/* What each action calls its amount, and the lists that it has even when they are empty. */
static const struct {
  const char *action, *amount, *lists[2];
} fix_keys[] = {
    {"reorder-loops", NULL, {"order"}},
    {"tile", NULL, {"loops", "sizes"}},
    {"pad-rows", "bytes", {0}},
    {"stagger-blocks", "bytes", {0}},
    {"separate-threads", "bytes", {0}},
    {"align", "bytes", {0}},
    {"shrink-data", "bytes", {0}},
    {"split-struct", "size", {"fields"}},
    {"reorder-fields", "size", {"fields"}},
    {"prefetch", "distance", {0}},
};

static json_t *list_of(const struct profile *profile, row_id finding, const char *name) {
  json_t *list = json_array();
  struct finding_item_row key = {.finding = finding, .list = profile_find_string(profile, name)};
  for (row_id id; (id = profile_find_finding_item(profile, key)); key.number++) {
    const struct finding_item_row *item = profile_finding_item(profile, id);
    string_id text = item->object ? profile_object(profile, item->object)->name : item->name;
    json_array_append_new(list, item->object || text ? string_value(profile_string(profile, text))
                                                     : json_integer((json_int_t)item->value));
  }
  return list;
}

/* null in a profile from before fixes were data. */
static json_t *fix_of(const struct profile *profile, row_id id) {
  const struct finding_row *finding = profile_finding(profile, id);
  if (!finding->action)
    return json_null();
  json_t *fix = json_object();
  set_string(fix, "action", profile, finding->action);
  for (size_t index = 0; index < COUNT_OF(fix_keys); index++) {
    if (strcmp(fix_keys[index].action, profile_string(profile, finding->action)) != 0)
      continue;
    for (size_t list = 0; list < COUNT_OF(fix_keys->lists) && fix_keys[index].lists[list]; list++)
      set_value(fix, fix_keys[index].lists[list],
                list_of(profile, id, fix_keys[index].lists[list]));
    if (fix_keys[index].amount)
      set_count(fix, fix_keys[index].amount, finding->amount);
  }
  if (finding->legal) {
    set_value(fix, "split_first", json_boolean(finding->split_first));
    set_string(fix, "legal", profile, finding->legal);
  }
  return fix;
}

static json_t *prediction_of(const struct profile *profile, const struct finding_row *finding) {
  if (!finding->level)
    return json_null();
  json_t *prediction = json_object();
  set_string(prediction, "level", profile, finding->level);
  set_count(prediction, "before", finding->before);
  set_count(prediction, "after", finding->after);
  return prediction;
}

json_t *finding_rows(const struct profile *profile) {
  static const char *const regrouped[] = {"run_cost", "action", "legal",  "split_first",
                                          "amount",   "level",  "before", "after"};
  json_t *rows = plain_rows(profile, TABLE_findings);
  for (row_id id = 1; id <= profile_finding_count(profile); id++) {
    const struct finding_row *finding = profile_finding(profile, id);
    json_t *row = row_at(rows, id);
    for (size_t index = 0; index < COUNT_OF(regrouped); index++)
      json_object_del(row, regrouped[index]);
    set_count(row, "id", id);
    set_value(row, "estimated", json_boolean(finding->estimated));
    set_value(row, "cost_share", ratio_value(finding->cost, finding->run_cost));
    set_value(row, "objects", list_of(profile, id, "objects"));
    set_value(row, "fix", fix_of(profile, id));
    set_value(row, "prediction", prediction_of(profile, finding));
  }
  return rows;
}

/* One line, whatever the names in it hold. */
static void print_diagnostic(const json_t *row, const char *severity, const char *message) {
  struct text raw = {0}, line = {0};
  text_add(&raw, *get_string(row, "file") ? get_string(row, "file") : "memprof");
  if (get_count(row, "line"))
    text_format(&raw, ":%" PRIu64 ":%" PRIu64, get_count(row, "line"),
                max_u64(get_count(row, "column"), 1));
  text_format(&raw, ": %s: %s", severity, message);
  layout_printable(&line, text_string(&raw));
  puts(text_string(&line));
  text_release(&raw);
  text_release(&line);
}

void print_warnings(const json_t *rows) {
  static const struct {
    const char *key, *label;
  } notes[] = {{"data", "data"}, {"advice", "fix"}, {"gain", "gain"}};
  struct text message = {0};
  for (size_t index = 0; index < json_array_size(rows); index++) {
    const json_t *row = json_array_get(rows, index);
    text_clear(&message);
    text_format(&message, "%s (%s): %s [%s]", get_string(row, "title"), get_string(row, "share"),
                get_string(row, "evidence"), get_string(row, "kind"));
    print_diagnostic(row, "warning", text_string(&message));
    for (size_t note = 0; note < COUNT_OF(notes); note++) {
      text_clear(&message);
      text_format(&message, "%s: %s", notes[note].label, get_string(row, notes[note].key));
      if (*get_string(row, notes[note].key))
        print_diagnostic(row, "note", text_string(&message));
    }
  }
  text_release(&message);
}
