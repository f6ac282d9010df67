#include "report/loop_work.h"

#include "profile/queries.h"

struct node_work {
  uint64_t instructions, serial_instructions;
  bool is_in_parallel_loop; /* or is one */
  bool is_in_worthwhile_loop;
};

static bool is_parallel(const struct profile *profile, const struct node_row *node) {
  uint64_t verdict = profile_verdict(profile, loop_verdict(profile, node->loop))->verdict;
  return node->kind == NODE_LOOP &&
         (verdict == VERDICT_PARALLEL || verdict == VERDICT_WITH_CLAUSES);
}

/* A function that is inlined into itself puts a loop inside that same loop. */
static bool lies_in_itself(const struct profile *profile, const struct node_row *node) {
  row_id loop = node->loop;
  while (node->parent)
    if ((node = profile_node(profile, node->parent))->loop == loop)
      return true;
  return false;
}

const struct loop_work *measure_loop_work(const struct profile *profile, struct arena *arena) {
  row_id count = profile_node_count(profile);
  struct node_work *nodes = arena_allocate(arena, (count + 1) * sizeof *nodes);
  struct loop_work *loops =
      arena_allocate(arena, (profile_loop_count(profile) + 1) * sizeof *loops);
  if (!nodes || !loops)
    return NULL;
  for (row_id id = count; id; id--) {
    nodes[id].instructions += profile_node(profile, id)->self.of[COST_IR];
    nodes[profile_node(profile, id)->parent].instructions += nodes[id].instructions;
  }
  for (row_id id = 1; id <= count; id++) {
    const struct node_row *node = profile_node(profile, id);
    nodes[id].is_in_parallel_loop = nodes[node->parent].is_in_parallel_loop;
    if (!nodes[id].is_in_parallel_loop && is_parallel(profile, node)) {
      nodes[id].is_in_parallel_loop = true;
      loops[node->loop].outermost_instructions += nodes[id].instructions;
      loops[node->loop].outermost_entries += node->entries;
    }
  }
  for (row_id id = 1; id <= count; id++) {
    const struct node_row *node = profile_node(profile, id);
    nodes[id].is_in_worthwhile_loop = nodes[node->parent].is_in_worthwhile_loop ||
                                      (node->kind == NODE_LOOP && loop_worth(&loops[node->loop]));
  }
  for (row_id id = count; id; id--) {
    const struct node_row *node = profile_node(profile, id);
    nodes[id].serial_instructions += nodes[id].is_in_worthwhile_loop ? 0 : node->self.of[COST_IR];
    nodes[node->parent].serial_instructions += nodes[id].serial_instructions;
    if (node->kind == NODE_LOOP && !lies_in_itself(profile, node)) {
      loops[node->loop].instructions += nodes[id].instructions;
      loops[node->loop].serial_instructions += nodes[id].serial_instructions;
    }
  }
  return loops;
}
