/* Solid edges are the tree's. A dashed one stands for all the dependences of one kind, scope and
 * carrier between two nodes that are drawn. */
#include "cli/dot.h"

#include "cli/output.h"
#include "cli/views/views.h"
#include "report/figures.h"
#include "report/layout.h"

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
  printf("  n%" PRIu64 " -> n%" PRIu64
         " [style=dashed, constraint=false, color=%s, fontcolor=%s, label=\"",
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

/* Returns how many have an end that is not drawn. */
static size_t print_dependences(const struct profile *profile, const bool *drawn) {
  struct profile edges = {0}; /* an edge's `variable` would be part of its key, so it lies apart */
  char **variables = allocate(profile_node_dep_count(profile) + 1, sizeof *variables);
  size_t left_out = 0;
  for (row_id id = 1; id <= profile_node_dep_count(profile); id++) {
    struct node_dep_row dep = *profile_node_dep(profile, id);
    if (!drawn[dep.source] || !drawn[dep.sink]) {
      left_out++;
      continue;
    }
    const char *variable = profile_string(profile, dep.variable);
    dep.variable = 0;
    char **names = &variables[profile_add_node_dep(&edges, dep)], *earlier = *names;
    *names = earlier ? format_string("%s, %s", earlier, variable) : format_string("%s", variable);
    free(earlier);
  }
  if (edges.truncated)
    fail("out of memory");
  for (row_id id = 1; id <= profile_node_dep_count(&edges); id++) {
    print_dependence(profile, profile_node_dep(&edges, id), variables[id]);
    free(variables[id]);
  }
  free(variables);
  profile_release(&edges);
  return left_out;
}

void print_dot(const struct profile *profile, struct measure measure, struct selection selection) {
  char *order = measure_keys(measure, INCLUSIVE);
  size_t nodes_left_out;
  selection.order = order;
  selection.is_tree = true;
  json_t *rows = select_rows(tree_rows(profile), profile, selection, &nodes_left_out);
  bool *drawn = allocate(profile_node_count(profile) + 1, sizeof *drawn);
  printf("digraph memprof {\n  graph [fontname=Helvetica];\n  node [fontname=Helvetica];\n"
         "  edge [fontname=Helvetica, fontsize=10];\n");
  for (size_t index = 0; index < json_array_size(rows); index++) {
    print_node(profile, json_array_get(rows, index));
    drawn[get_count(json_array_get(rows, index), "id")] = true;
  }
  size_t deps_left_out = print_dependences(profile, drawn);
  printf("  label=\"Shares of ");
  print_escaped(measure.name);
  printf(", children included.%s", profile_verdict_count(profile) ? " " VERDICT_CAVEAT : "");
  if (nodes_left_out)
    printf("\\nLeft out: %zu of the nodes, %zu of the dependences.", nodes_left_out, deps_left_out);
  printf("\";\n}\n");
  json_decref(rows);
  free(drawn);
  free(order);
}
