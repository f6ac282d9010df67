/* Source loops with their verdicts, and dependences. */
#include "cli/views/views.h"

#include "cli/output.h"
#include "cli/tree.h"
#include "report/loop_work.h"

#include <stdlib.h>
#include <string.h>

void set_trips(json_t *row, const struct trip_row *trip, uint64_t iterations, uint64_t entries) {
  set_value(row, "trips_min", trip ? json_integer((json_int_t)trip->min) : json_null());
  set_value(row, "trips_mean", ratio_value(iterations, entries));
  set_value(row, "trips_max", trip ? json_integer((json_int_t)trip->max) : json_null());
}

/* Combines the trips and working sets of each loop's nodes. In `sums`, a row's node is the loop. */
static void sum_by_loop(const struct profile *profile, struct profile *sums) {
  for (row_id id = 1; id <= profile_trip_count(profile); id++) {
    struct trip_row trip = *profile_trip(profile, id);
    trip.node = profile_node(profile, trip.node)->loop;
    profile_add_trip(sums, trip);
  }
  for (row_id id = 1; id <= profile_working_set_count(profile); id++) {
    struct working_set_row set = *profile_working_set(profile, id);
    const struct node_row *node = profile_node(profile, set.node);
    set.node = node->kind == NODE_LOOP ? node->loop : 0;
    profile_add_working_set(sums, set);
  }
  if (sums->truncated)
    fail("out of memory");
}

static void set_verdict(json_t *row, const struct profile *profile, row_id loop) {
  row_id id = loop_verdict(profile, loop);
  const struct verdict_row *verdict = profile_verdict(profile, id);
  bool judged = id || profile_ran(profile, "deps");
  set_value(row, "verdict", judged ? json_string(verdict_name(verdict->verdict)) : json_null());
  set_string(row, "reason", profile, verdict->reason);
  set_string(row, "pragma", profile, verdict->pragma);
  set_value(row, "private", json_array());
  set_value(row, "lastprivate", json_array());
  set_value(row, "reduction", json_array());
}

/* What is lastprivate is also private. */
static void add_clause(json_t *row, const struct profile *profile, row_id id) {
  const struct clause_row *clause = profile_clause(profile, id);
  const char *kind = profile_string(profile, clause->clause);
  const char *variable = profile_string(profile, clause->variable);
  add_to_list(row, kind, string_value(variable));
  if (strcmp(kind, "lastprivate") == 0)
    add_to_list(row, "private", string_value(variable));
}

void offer_loops(const struct profile *profile, struct row_sink *sink) {
  struct tree tree = tree_build(profile);
  struct profile sums = {0};
  sum_by_loop(profile, &sums);
  struct chains clauses = chains_build(profile, TABLE_clauses);
  for (row_id id = 1; id <= profile_loop_count(profile); id++) {
    if (!sink_wants_next(sink))
      continue;
    const struct loop_row *loop = profile_loop(profile, id);
    json_t *row = plain_row(profile, TABLE_loops, loop);
    row_id trip = profile_find_trip(&sums, (struct trip_row){.node = id});
    json_object_del(row, "place");
    set_trips(row, trip ? profile_trip(&sums, trip) : NULL, loop->iterations, loop->entries);
    set_working_sets(row, profile, &sums, id);
    set_verdict(row, profile, id);
    set_costs(row, profile, &tree.of_loop[id], true);
    for (row_id clause = clauses.first[id]; clause; clause = clauses.next[clause])
      add_clause(row, profile, clause);
    sink->take(sink, row);
  }
  chains_release(&clauses);
  profile_release(&sums);
  tree_release(&tree);
}

json_t *brief_loop_rows(const struct profile *profile) {
  struct tree tree = tree_build(profile);
  json_t *rows = json_array();
  for (row_id id = 1; id <= profile_loop_count(profile); id++) {
    const struct loop_row *loop = profile_loop(profile, id);
    json_t *row = json_object();
    set_string(row, "function", profile, loop->function);
    set_string(row, "file", profile, loop->file);
    set_count(row, "line", loop->line);
    set_count(row, "column", loop->column);
    set_count(row, "entries", loop->entries);
    set_count(row, "iterations", loop->iterations);
    set_nonzero_costs(row, profile, &tree.of_loop[id], true);
    json_array_append_new(rows, row);
  }
  tree_release(&tree);
  return rows;
}

/* The loops that are parallel where no loop around them is. */
static json_t *parallel_loop_rows(const struct profile *profile) {
  struct arena arena = {0};
  const struct loop_work *work = measure_loop_work(profile, &arena);
  if (!work)
    fail("out of memory");
  bool *is_listed = allocate(profile_loop_count(profile) + 1, sizeof *is_listed);
  for (row_id id = 1; id <= profile_loop_count(profile); id++)
    is_listed[id] = work[id].outermost_entries;
  json_t *rows = collect_rows(offer_loops, profile, is_listed);
  uint64_t total = profile_totals(profile).of[COST_IR];
  for (row_id id = 1, listed = 0; id <= profile_loop_count(profile); id++) {
    if (!is_listed[id])
      continue;
    json_t *row = row_at(rows, ++listed);
    set_value(row, "outermost_share", ratio_value(work[id].outermost_instructions, total));
    set_value(row, "outermost_entries", json_integer((json_int_t)work[id].outermost_entries));
    set_value(
        row, "instructions_per_entry",
        json_integer((json_int_t)(work[id].outermost_instructions / work[id].outermost_entries)));
    set_value(row, "worth", ratio_value(loop_worth(&work[id]), total));
  }
  free(is_listed);
  arena_release(&arena);
  return rows;
}

static void set_mean_distance(json_t *row) {
  uint64_t count = get_count(row, "count");
  set_value(row, "mean_distance", ratio_value(get_count(row, "total_distance"), max_u64(count, 1)));
  json_object_del(row, "total_distance");
  json_object_set(row, "carried_by", json_object_get(row, "carrier"));
  json_object_del(row, "carrier");
}

static json_t *joined(const json_t *names) {
  char *text = format_string("%s", "");
  for (size_t index = 0; index < json_array_size(names); index++) {
    char *longer = format_string("%s%s%s", text, index ? ", " : "",
                                 json_string_value(json_array_get(names, index)));
    free(text);
    text = longer;
  }
  return taken_string_value(text);
}

/* One row for each kind, source, sink and carrier, whichever copies and variables were involved. */
static void offer_deps(const struct profile *profile, struct row_sink *sink) {
  row_id *first = first_places(profile, true);
  struct profile sums = {0};
  json_t *names = json_array(); /* a list for each sum */
  for (row_id id = 1; id <= profile_dep_count(profile); id++) {
    struct dep_row dep = *profile_dep(profile, id);
    string_id variable = dep.variable;
    dep.variable = 0;
    dep.source = first[dep.source];
    dep.sink = first[dep.sink];
    row_id sum = profile_add_dep(&sums, dep);
    if (sum > json_array_size(names))
      json_array_append_new(names, json_array());
    if (variable)
      add_once(row_at(names, sum), string_value(profile_string(profile, variable)));
  }
  if (sums.truncated)
    fail("out of memory");
  for (row_id id = 1; id <= profile_dep_count(&sums); id++) {
    if (!sink_wants_next(sink))
      continue;
    const struct dep_row *dep = profile_dep(&sums, id);
    json_t *row = plain_row(profile, TABLE_deps, dep);
    set_value(row, "variable", joined(row_at(names, id)));
    set_value(row, "between_threads", json_boolean(dep->between_threads));
    set_value(row, "at_least", json_boolean(dep->at_least));
    set_mean_distance(row);
    sink->take(sink, row);
  }
  profile_release(&sums);
  free(first);
  json_decref(names);
}

static void offer_node_deps(const struct profile *profile, struct row_sink *sink) {
  for (row_id id = 1; id <= profile_node_dep_count(profile); id++) {
    if (!sink_wants_next(sink))
      continue;
    json_t *row = plain_row(profile, TABLE_node_deps, profile_node_dep(profile, id));
    set_mean_distance(row);
    sink->take(sink, row);
  }
}

const struct view loop_views[] = {
    {.name = "loops",
     .help = "Source loops: trips, working sets, and verdicts on running them in parallel.",
     .make = offer_loops,
     .tables =
         TABLE_BIT(trips) | TABLE_BIT(working_sets) | TABLE_BIT(verdicts) | TABLE_BIT(clauses),
     .order = INCLUSIVE "Ir",
     .columns = (const struct shown[]){{"share", AS_PERCENT, NULL},
                                       {"entries", AS_VALUE, NULL},
                                       {"iterations", AS_VALUE, NULL},
                                       {"working_set_max", AS_BYTES, "working set"},
                                       {"verdict", AS_VERDICT, NULL},
                                       {"file", AS_WHERE, "loop"},
                                       {"function", AS_NAME, NULL},
                                       {"reason", AS_DETAIL, ""},
                                       {"pragma", AS_DETAIL, "try "},
                                       {0}},
     .remark = VERDICT_CAVEAT,
     .remark_is_of = "deps"},
    {.name = "parallel-loops",
     .help = "The outermost loops that could run in parallel, by how much they are worth.",
     .analysis = "deps",
     .rows = parallel_loop_rows,
     .order = "worth",
     .columns = (const struct shown[]){{"worth", AS_PERCENT, NULL},
                                       {"outermost_share", AS_PERCENT, "share"},
                                       {"outermost_entries", AS_VALUE, "entries"},
                                       {"instructions_per_entry", AS_VALUE, "Ir/entry"},
                                       {"file", AS_WHERE, "loop"},
                                       {"function", AS_NAME, NULL},
                                       {"reason", AS_DETAIL, ""},
                                       {"pragma", AS_DETAIL, "try "},
                                       {0}},
     .remark =
         "Worth is the share, less the cost of starting threads at each entry. " VERDICT_CAVEAT},
    {.name = "deps",
     .help = "Dependences between source positions, and the loops that carry them.",
     .analysis = "deps",
     .make = offer_deps,
     .tables = TABLE_BIT(deps),
     .order = "count",
     .columns = (const struct shown[]){{"count", AS_VALUE, NULL},
                                       {"kind", AS_VALUE, NULL},
                                       {"variable", AS_NAME, NULL},
                                       {"source", AS_SITE, NULL},
                                       {"sink", AS_SITE, NULL},
                                       {"carried_by", AS_VALUE, "carried by"},
                                       {"min_distance", AS_VALUE, "min"},
                                       {"mean_distance", AS_VALUE, "mean"},
                                       {"max_distance", AS_VALUE, "max"},
                                       {"at_least", AS_VALUE, "or more"},
                                       {"between_threads", AS_VALUE, "between threads"},
                                       {0}},
     .remark = "Distances are in iterations of the carrier. WAR counts are lower bounds."},
    {.name = "node-deps",
     .help = "Dependences between nodes of the tree.",
     .analysis = "deps",
     .make = offer_node_deps,
     .tables = TABLE_BIT(node_deps),
     .order = "count",
     .columns = (const struct shown[]){{"count", AS_VALUE, NULL},
                                       {"kind", AS_VALUE, NULL},
                                       {"variable", AS_NAME, NULL},
                                       {"source", AS_VALUE, NULL},
                                       {"sink", AS_VALUE, NULL},
                                       {"scope", AS_VALUE, NULL},
                                       {"carried_by", AS_VALUE, "carried by"},
                                       {"min_distance", AS_VALUE, "min"},
                                       {"mean_distance", AS_VALUE, "mean"},
                                       {"max_distance", AS_VALUE, "max"},
                                       {0}}},
    {.name = "unwritten-reads",
     .help = "Reads of data that no instrumented code had written.",
     .analysis = "deps",
     .table = TABLE_unwritten_reads,
     .order = "count"},
    {0},
};
