#include "cli/views/heap.h"

#include "cli/output.h"
#include "profile/queries.h"
#include "report/figures.h"
#include "report/layout.h"
#include "support/paths.h"

#include <inttypes.h>

enum { DESCRIBED_CONTEXTS = 3, DESCRIBED_CALLS = 3, FUNCTION_COLUMNS = 40 };

/* A row of either table, whose first column is the object. */
static json_t *heap_row(const struct profile *profile, enum table_id table, row_id id) {
  const uint64_t *words = profile_words(profile, table, id);
  const struct object_row *object = profile_object(profile, words[0]);
  json_t *row = plain_row(profile, table, words);
  set_string(row, "file", profile, object->file);
  set_count(row, "line", object->line);
  set_string(row, "function", profile, object->function);
  uint64_t blocks = get_count(row, "blocks"), watched = get_count(row, "watched");
  set_value(row, "mean_size", ratio_value(get_count(row, "allocated"), blocks));
  set_value(row, "mean_lifetime", ratio_value(get_count(row, "lifetimes"), blocks));
  set_value(row, "unread", ratio_value(get_count(row, "never_read"), watched));
  set_value(row, "unwritten", ratio_value(get_count(row, "never_written"), watched));
  set_value(row, "unused", ratio_value(get_count(row, "never_used"), watched));
  return row;
}

/* The calls that lead to a node, innermost first. */
static json_t *calls_to(const struct profile *profile, row_id node) {
  json_t *calls = json_array();
  for (; node; node = profile_node(profile, node)->parent) {
    const struct node_row *callee = profile_node(profile, node);
    if (callee->kind != NODE_FUNCTION || !callee->place)
      continue;
    json_t *call = json_object();
    set_place(call, profile, callee->place);
    json_array_append_new(calls, call);
  }
  return calls;
}

static void say_calls(struct text *out, const json_t *calls) {
  size_t said = 0;
  for (size_t index = 0; index < json_array_size(calls); index++) {
    const json_t *call = json_array_get(calls, index);
    if (is_library_source(get_string(call, "file")))
      continue;
    if (said++ == DESCRIBED_CALLS) {
      text_add(out, " < ...");
      break;
    }
    text_add(out, said > 1 ? " < " : "");
    layout_name(out, get_string(call, "function"), FUNCTION_COLUMNS);
    if (get_count(call, "line"))
      text_format(out, " %s:%" PRIu64, base_name(get_string(call, "file")),
                  get_count(call, "line"));
  }
}

json_t *heap_context_rows(const struct profile *profile) {
  json_t *rows = json_array();
  for (row_id id = 1; id <= profile_heap_context_count(profile); id++) {
    json_t *row = heap_row(profile, TABLE_heap_contexts, id);
    json_t *calls = calls_to(profile, profile_heap_context(profile, id)->node);
    struct text callers = {0};
    say_calls(&callers, calls);
    set_value(row, "callers",
              text_size(&callers) ? string_value(text_string(&callers)) : json_null());
    set_value(row, "calls", calls);
    text_release(&callers);
    json_array_append_new(rows, row);
  }
  return rows;
}

/* A site lists the few that allocated most, in that order, and none below a tenth of its bytes. */
static void add_busy_context(json_t *site, const json_t *context) {
  json_t *busiest = json_object_get(site, "busiest");
  uint64_t allocated = get_count(context, "allocated");
  if (allocated < get_count(site, "allocated") / 10)
    return;
  size_t at = 0;
  while (at < json_array_size(busiest) &&
         get_count(json_array_get(busiest, at), "allocated") >= allocated)
    at++;
  if (at == DESCRIBED_CONTEXTS || !*get_string(context, "callers"))
    return;
  json_t *entry = json_object();
  set_count(entry, "allocated", allocated);
  set_value(entry, DESCRIPTION,
            taken_string_value(format_string("%s from %s", figure_bytes(allocated).text,
                                             get_string(context, "callers"))));
  json_array_insert_new(busiest, at, entry);
  json_array_remove(busiest, DESCRIBED_CONTEXTS);
}

json_t *heap_site_rows(const struct profile *profile) {
  json_t *rows = json_array(), *contexts = heap_context_rows(profile);
  for (row_id id = 1; id <= profile_heap_site_count(profile); id++) {
    json_t *row = heap_row(profile, TABLE_heap, id);
    set_count(row, "contexts", 0);
    set_value(row, "busiest", json_array());
    json_array_append_new(rows, row);
  }
  for (row_id id = 1; id <= profile_heap_context_count(profile); id++) {
    struct heap_site_row key = {.object = profile_heap_context(profile, id)->object};
    json_t *row = row_at(rows, profile_find_heap_site(profile, key));
    set_count(row, "contexts", get_count(row, "contexts") + 1);
    add_busy_context(row, row_at(contexts, id));
  }
  json_decref(contexts);
  return rows;
}
