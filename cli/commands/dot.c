/* Solid edges are the tree's. A dashed one stands for all the dependences of one kind, scope and
 * carrier between two nodes that are drawn. */
#include "cli/commands/dot.h"

#include "cli/output.h"
#include "cli/views/views.h"
#include "report/figures.h"
#include "report/layout.h"
#include "support/sort.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LABEL_COLUMNS = 48 };

/* Within a quoted label, where Graphviz would read backslashes and entities. */
static void print_escaped(const char *name) {
  struct text shown = {0};
  layout_name(&shown, name, LABEL_COLUMNS);
  for (const char *at = text_string(&shown); *at; at++) {
    if (*at == '"' || *at == '\\')
      putchar('\\');
    putchar(*at);
    if (*at == '&')
      fputs("amp;", stdout);
  }
  text_release(&shown);
}

static const char *node_look(const struct node_row *node, uint64_t verdict) {
  if (node->kind != NODE_LOOP)
    return node->kind == NODE_FUNCTION ? "shape=box" : "shape=folder";
  if (verdict == VERDICT_SERIAL)
    return "shape=ellipse, style=filled, fillcolor=mistyrose";
  bool is_parallel = verdict == VERDICT_PARALLEL || verdict == VERDICT_WITH_CLAUSES;
  return is_parallel ? "shape=ellipse, style=filled, fillcolor=palegreen" : "shape=ellipse";
}

static void print_node(const struct profile *profile, const json_t *row) {
  row_id id = get_count(row, "id");
  const struct node_row *node = profile_node(profile, id);
  row_id judged = node->kind == NODE_LOOP ? loop_verdict(profile, node->loop) : 0;
  uint64_t verdict = profile_verdict(profile, judged)->verdict;
  printf("  n%" PRIu64 " [%s, label=\"", id, node_look(node, verdict));
  print_escaped(get_string(row, "name"));
  printf("%s\\n%.1f%%, %s %s", node->recursive ? " (recursive)" : "",
         100 * json_real_value(json_object_get(row, "share")), figure_count(node->entries).text,
         node->entries == 1 ? "entry" : "entries");
  if (node->kind == NODE_LOOP)
    printf(", %s iterations", figure_count(node->iterations).text);
  if (get_count(row, "working_set_max"))
    printf("\\nworking set %s", figure_bytes(get_count(row, "working_set_max")).text);
  if (judged)
    printf("\\n%s", verdict_name(verdict));
  printf("\"];\n");
  if (node->parent)
    printf("  n%" PRIu64 " -> n%" PRIu64 " [weight=10];\n", node->parent, id);
}

static const char *colour_of(const char *kind) {
  if (strcmp(kind, "RAW") == 0)
    return "red3";
  return strcmp(kind, "WAR") == 0 ? "blue3" : "darkorange3";
}

static void print_dependence(const struct profile *profile, const struct node_dep_row *dep,
                             const char *variables) {
  const char *kind = profile_string(profile, dep->kind), *colour = colour_of(kind);
  printf("  n%" PRIu64 " -> n%" PRIu64 " [style=dashed, weight=0, color=%s, fontcolor=%s, label=\"",
         dep->source, dep->sink, colour, colour);
  print_escaped(kind);
  putchar(' ');
  print_escaped(variables);
  printf("\\n%s, ", figure_count(dep->count).text);
  print_escaped(profile_string(profile, dep->scope));
  if (dep->max_distance)
    printf(", distance %" PRIu64, dep->min_distance);
  if (dep->max_distance > dep->min_distance)
    printf("..%" PRIu64, dep->max_distance);
  printf("\"];\n");
}

/* Draws the `most` frequent edges, or with 0 all. Returns how many dependences that leaves out. */
static size_t print_dependences(const struct profile *profile, const bool *drawn, size_t most) {
  struct profile edges = {0}; /* an edge's `variable` would be part of its key, so it lies apart */
  struct contents {
    char *variables;
    size_t dependences;
  } *contents = allocate(profile_node_dep_count(profile) + 1, sizeof *contents);
  size_t left_out = 0;
  for (row_id id = 1; id <= profile_node_dep_count(profile); id++) {
    struct node_dep_row dep = *profile_node_dep(profile, id);
    if (!drawn[dep.source] || !drawn[dep.sink]) {
      left_out++;
      continue;
    }
    const char *variable = profile_string(profile, dep.variable);
    dep.variable = 0;
    struct contents *edge = &contents[profile_add_node_dep(&edges, dep)];
    char *earlier = edge->variables;
    edge->variables =
        format_string("%s%s%s", earlier ? earlier : "", earlier ? ", " : "", variable);
    edge->dependences++;
    free(earlier);
  }
  if (edges.truncated)
    fail("out of memory");
  size_t count = profile_node_dep_count(&edges);
  struct ranked *order = allocate(count + 1, sizeof *order);
  for (row_id id = 1; id <= count; id++)
    order[id - 1] = (struct ranked){profile_node_dep(&edges, id)->count, id};
  sort_ranked(order, count);
  for (size_t index = 0; index < count; index++) {
    struct contents edge = contents[order[index].id];
    if (!most || index < most)
      print_dependence(profile, profile_node_dep(&edges, order[index].id), edge.variables);
    else
      left_out += edge.dependences;
    free(edge.variables);
  }
  free(order);
  free(contents);
  profile_release(&edges);
  return left_out;
}

void print_dot(const struct profile *profile, struct measure measure, struct selection selection) {
  char *order = measure_keys(measure, INCLUSIVE);
  size_t nodes_left_out;
  selection.order = order;
  selection.is_tree = true;
  json_t *rows =
      select_from((struct row_source){.make = offer_tree}, profile, selection, &nodes_left_out);
  bool *drawn = allocate(profile_node_count(profile) + 1, sizeof *drawn);
  printf("digraph memprof {\n  graph [fontname=Helvetica];\n  node [fontname=Helvetica];\n"
         "  edge [fontname=Helvetica, fontsize=10];\n");
  for (size_t index = 0; index < json_array_size(rows); index++) {
    print_node(profile, json_array_get(rows, index));
    drawn[get_count(json_array_get(rows, index), "id")] = true;
  }
  size_t deps_left_out = print_dependences(profile, drawn, selection.top);
  printf("  label=\"Shares of ");
  print_escaped(measure.name);
  printf(", children included.%s", profile_verdict_count(profile) ? " " VERDICT_CAVEAT : "");
  if (nodes_left_out || deps_left_out)
    printf("\\nLeft out: %zu of the nodes, %zu of the dependences.", nodes_left_out, deps_left_out);
  printf("\";\n}\n");
  json_decref(rows);
  free(drawn);
  free(order);
}
