/* Where the costs are: by function, by line, and in the tree of calls and loops. */
#include "cli/views/views.h"

#include "cli/output.h"
#include "cli/tree.h"

#include <stdlib.h>

/* For each function. For free(). */
static struct costs *own_costs(const struct profile *profile) {
  struct costs *own = allocate(profile_function_count(profile) + 1, sizeof *own);
  for (row_id id = 1; id <= profile_line_count(profile); id++) {
    const struct line_row *line = profile_line(profile, id);
    costs_add(&own[profile_place(profile, line->place)->function], &line->self);
  }
  return own;
}

void offer_functions(const struct profile *profile, struct row_sink *sink) {
  row_id count = profile_function_count(profile);
  struct costs *own = own_costs(profile);
  uint64_t *calls = allocate(count + 1, sizeof *calls);
  for (row_id id = 1; id <= profile_node_count(profile); id++)
    if (profile_node(profile, id)->kind == NODE_FUNCTION)
      calls[profile_node(profile, id)->function] += profile_node(profile, id)->entries;
  struct tree tree = tree_build(profile);
  for (row_id id = 1; id <= count; id++) {
    if (!sink_wants_next(sink))
      continue;
    json_t *row = plain_row(profile, TABLE_functions, profile_function(profile, id));
    json_object_set(row, "function", json_object_get(row, "name"));
    set_count(row, "calls", calls[id]);
    set_costs(row, profile, &own[id], false);
    set_costs(row, profile, &tree.of_function[id], true);
    sink->take(sink, row);
  }
  tree_release(&tree);
  free(own);
  free(calls);
}

json_t *brief_function_rows(const struct profile *profile) {
  struct costs *own = own_costs(profile);
  json_t *rows = json_array();
  for (row_id id = 1; id <= profile_function_count(profile); id++) {
    const struct function_row *function = profile_function(profile, id);
    json_t *row = json_object();
    set_string(row, "name", profile, function->name);
    set_string(row, "file", profile, function->file);
    set_count(row, "line", function->line);
    set_nonzero_costs(row, profile, &own[id], false);
    json_array_append_new(rows, row);
  }
  free(own);
  return rows;
}

static void drop_column(json_t *row) { json_object_del(row, "column"); }

static void offer_lines(const struct profile *profile, struct row_sink *sink) {
  offer_source_rows(profile, TABLE_lines, false, drop_column, sink);
}

static json_t *bytes_per_flop(const struct costs *costs) {
  return ratio_value(costs->of[COST_BYTES_READ] + costs->of[COST_BYTES_WRITTEN],
                     costs->of[COST_FLOPS]);
}

/* A function's node is at its call, a loop's at its keyword. */
static json_t *node_row(const struct profile *profile, row_id id, const struct costs *inclusive) {
  const struct node_row *node = profile_node(profile, id);
  json_t *row = json_object();
  set_count(row, "id", id);
  set_value(row, "parent", node->parent ? json_integer((json_int_t)node->parent) : json_null());
  set_value(row, "kind", json_string(node_kind_name(node->kind)));
  set_value(row, "name", taken_string_value(node_name(profile, id)));
  set_place(row, profile, node->place);
  if (node->kind == NODE_FUNCTION)
    set_value(row, "function", reference_value(profile, TABLE_functions, node->function));
  set_value(row, "recursive", json_boolean(node->recursive));
  set_count(row, "entries", node->entries);
  bool is_loop = node->kind == NODE_LOOP;
  set_value(row, "iterations", is_loop ? json_integer((json_int_t)node->iterations) : json_null());
  row_id trip = profile_find_trip(profile, (struct trip_row){.node = id});
  set_trips(row, trip ? profile_trip(profile, trip) : NULL, node->iterations,
            is_loop ? node->entries : 0);
  set_costs(row, profile, &node->self, false);
  set_costs(row, profile, inclusive, true);
  set_value(row, "bytes_per_flop", bytes_per_flop(&node->self));
  set_value(row, INCLUSIVE "bytes_per_flop", bytes_per_flop(inclusive));
  if (profile_working_set_count(profile))
    set_working_sets(row, profile, profile, id);
  if (profile_cycle_count(profile)) {
    row_id cycles = profile_find_cycle(profile, (struct cycle_row){.node = id});
    set_count(row, "cycles_with_overhead", profile_cycle(profile, cycles)->inclusive);
  }
  return row;
}

void offer_tree(const struct profile *profile, struct row_sink *sink) {
  struct tree tree = tree_build(profile);
  for (row_id id = 1; id <= profile_node_count(profile); id++)
    if (sink_wants_next(sink))
      sink->take(sink, node_row(profile, id, &tree.of_node[id]));
  tree_release(&tree);
}

const struct view code_views[] = {
    {.name = "functions",
     .help = "Each compiled function's own and inclusive costs.",
     .make = offer_functions,
     .tables = TABLE_BIT(nodes),
     .order = OWN_EVENTS,
     .columns = (const struct shown[]){{"share", AS_PERCENT, NULL},
                                       {OWN_EVENTS, AS_VALUE, NULL},
                                       {"calls", AS_VALUE, NULL},
                                       {"name", AS_NAME, "function"},
                                       {"file", AS_WHERE, "where"},
                                       {0}}},
    {.name = "lines",
     .help = "Each source line's own costs.",
     .make = offer_lines,
     .tables = TABLE_BIT(lines),
     .order = OWN_EVENTS,
     .columns = (const struct shown[]){{"share", AS_PERCENT, NULL},
                                       {OWN_EVENTS, AS_VALUE, NULL},
                                       {"file", AS_WHERE, "where"},
                                       {"function", AS_NAME, NULL},
                                       {0}}},
    {.name = "calls",
     .help = "Each call site, with the costs of what it calls.",
     .table = TABLE_calls,
     .order = INCLUSIVE_EVENTS,
     .columns = (const struct shown[]){{"share", AS_PERCENT, NULL},
                                       {INCLUSIVE_EVENTS, AS_VALUE, NULL},
                                       {"count", AS_VALUE, "calls"},
                                       {"file", AS_WHERE, "where"},
                                       {"callee", AS_NAME, NULL},
                                       {0}}},
    {.name = "tree",
     .help = "Threads, functions, loops and regions in their contexts.",
     .make = offer_tree,
     .tables = TABLE_BIT(trips) | TABLE_BIT(working_sets) | TABLE_BIT(cycles),
     .order = INCLUSIVE "Ir",
     .is_tree = true,
     .columns =
         (const struct shown[]){{"share", AS_PERCENT, NULL},
                                {INCLUSIVE "Ir", AS_VALUE, "Ir"},
                                {"Ir", AS_VALUE, "own Ir"},
                                {INCLUSIVE "D1mr", AS_VALUE, "D1mr"},
                                {INCLUSIVE "D1mw", AS_VALUE, "D1mw"},
                                {INCLUSIVE "bytes_per_flop", AS_VALUE, "B/flop"},
                                {"cycles_with_overhead", AS_VALUE, "cycles (with our overhead)"},
                                {"working_set_max", AS_BYTES, "working set"},
                                {"entries", AS_VALUE, NULL},
                                {"trips_mean", AS_VALUE, "trips"},
                                {"recursive", AS_VALUE, NULL},
                                {"name", AS_NAME, "node"},
                                {0}},
     .remark = "Costs include a node's children, unless marked as its own."},
    {0},
};
