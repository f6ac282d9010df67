/* Where the costs are: by function, by line, and in the tree of calls and loops. */
#include "cli/views/views.h"

#include "cli/output.h"
#include "cli/tree.h"

#include <stdlib.h>

json_t *function_rows(const struct profile *profile) {
  row_id count = profile_function_count(profile);
  struct costs *own = allocate(count + 1, sizeof *own);
  uint64_t *calls = allocate(count + 1, sizeof *calls);
  for (row_id id = 1; id <= profile_line_count(profile); id++) {
    const struct line_row *line = profile_line(profile, id);
    costs_add(&own[profile_place(profile, line->place)->function], &line->self);
  }
  for (row_id id = 1; id <= profile_node_count(profile); id++)
    if (profile_node(profile, id)->kind == NODE_FUNCTION)
      calls[profile_node(profile, id)->function] += profile_node(profile, id)->entries;
  struct tree tree = tree_build(profile);
  json_t *rows = plain_rows(profile, TABLE_functions);
  for (row_id id = 1; id <= count; id++) {
    json_t *row = row_at(rows, id);
    json_object_set(row, "function", json_object_get(row, "name"));
    set_count(row, "calls", calls[id]);
    set_costs(row, profile, &own[id], false);
    set_costs(row, profile, &tree.of_function[id], true);
  }
  tree_release(&tree);
  free(own);
  free(calls);
  return rows;
}

static json_t *line_rows(const struct profile *profile) {
  json_t *rows = source_rows(profile, TABLE_lines, false);
  for (size_t index = 0; index < json_array_size(rows); index++)
    json_object_del(json_array_get(rows, index), "column");
  return rows;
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

json_t *tree_rows(const struct profile *profile) {
  struct tree tree = tree_build(profile);
  json_t *rows = json_array();
  for (row_id id = 1; id <= profile_node_count(profile); id++)
    json_array_append_new(rows, node_row(profile, id, &tree.of_node[id]));
  tree_release(&tree);
  return rows;
}

const struct view code_views[] = {
    {.name = "functions",
     .help = "Each compiled function's own and inclusive costs.",
     .rows = function_rows,
     .order = OWN_EVENTS,
     .columns = (const struct shown[]){{"share", AS_PERCENT, NULL},
                                       {OWN_EVENTS, AS_VALUE, NULL},
                                       {"calls", AS_VALUE, NULL},
                                       {"name", AS_NAME, "function"},
                                       {"file", AS_WHERE, "where"},
                                       {0}}},
    {.name = "lines",
     .help = "Each source line's own costs.",
     .rows = line_rows,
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
     .rows = tree_rows,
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
