/* Nothing here recurses, since a tree may be deeper than the stack. */
#include "cli/tree.h"

#include "cli/output.h"
#include "report/layout.h"
#include "support/paths.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void walk_forest(const size_t *parents, size_t count, tree_visitor *visit, void *context) {
  size_t *child = allocate(count + 1, sizeof *child),
         *sibling = allocate(count + 1, sizeof *sibling);
  for (size_t item = count; item > 0; item--) {
    sibling[item] = child[parents[item]];
    child[parents[item]] = item;
  }
  for (size_t item = 0, depth = 0; item || child[0];) {
    size_t next = child[item];
    if (next) {
      child[item] = sibling[next];
      visit(next, depth++, false, context);
      item = next;
    } else {
      visit(item, --depth, true, context);
      item = parents[item];
    }
  }
  free(child);
  free(sibling);
}

void walk_nodes(const struct profile *profile, tree_visitor *visit, void *context) {
  size_t *parents = allocate(profile_node_count(profile) + 1, sizeof *parents);
  for (row_id id = 1; id <= profile_node_count(profile); id++)
    parents[id] = profile_node(profile, id)->parent;
  walk_forest(parents, profile_node_count(profile), visit, context);
  free(parents);
}

struct summing {
  const struct profile *profile;
  struct tree tree;
  size_t *open_functions, *open_loops; /* how often each is on the path */
};

static void pass_through(size_t *open, bool leaving, struct costs *sum, const struct costs *costs) {
  if (!leaving)
    ++*open;
  else if (--*open == 0)
    costs_add(sum, costs);
}

static void sum_node(size_t id, size_t depth, bool leaving, void *context) {
  (void)depth;
  struct summing *summing = context;
  const struct node_row *node = profile_node(summing->profile, id);
  struct tree *tree = &summing->tree;
  struct costs *inclusive = &tree->of_node[id];
  if (leaving) {
    costs_add(inclusive, &node->self);
    costs_add(&tree->of_node[node->parent], inclusive);
  }
  if (node->kind == NODE_FUNCTION)
    pass_through(&summing->open_functions[node->function], leaving,
                 &tree->of_function[node->function], inclusive);
  else if (node->kind == NODE_LOOP)
    pass_through(&summing->open_loops[node->loop], leaving, &tree->of_loop[node->loop], inclusive);
}

struct tree tree_build(const struct profile *profile) {
  size_t functions = profile_function_count(profile) + 1, loops = profile_loop_count(profile) + 1;
  struct summing summing = {profile,
                            {allocate(profile_node_count(profile) + 1, sizeof(struct costs)),
                             allocate(functions, sizeof(struct costs)),
                             allocate(loops, sizeof(struct costs))},
                            allocate(functions, sizeof(size_t)),
                            allocate(loops, sizeof(size_t))};
  walk_nodes(profile, sum_node, &summing);
  free(summing.open_functions);
  free(summing.open_loops);
  return summing.tree;
}

void tree_release(struct tree *tree) {
  free(tree->of_node);
  free(tree->of_function);
  free(tree->of_loop);
}

const char *node_kind_name(uint64_t kind) {
  static const char *const names[] = {"thread", "function", "loop", "region"};
  return kind < COUNT_OF(names) ? names[kind] : "node";
}

char *node_name(const struct profile *profile, row_id node) {
  const struct node_row *row = profile_node(profile, node);
  const struct loop_row *loop = profile_loop(profile, row->loop);
  if (row->kind == NODE_FUNCTION)
    return format_string("%s",
                         profile_string(profile, profile_function(profile, row->function)->name));
  if (row->kind == NODE_LOOP && loop->line)
    return format_string("loop %s:%" PRIu64, base_name(profile_string(profile, loop->file)),
                         loop->line);
  if (row->kind == NODE_LOOP)
    return format_string("loop in %s", profile_string(profile, loop->function));
  const char *name = profile_string(profile, row->name), *kind = node_kind_name(row->kind);
  if (row->kind == NODE_THREAD && strncmp(name, kind, strlen(kind)) == 0)
    return format_string("%s", name);
  return format_string("%s %s", kind, name);
}
