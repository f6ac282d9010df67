#include "cli/stacks.h"

#include "cli/output.h"
#include "cli/rows.h"
#include "profile/queries.h"

#include <stdlib.h>

/* A context with less than this part of the run takes its costs from as few lines as it can. A
 * share of every line for each would make the pairs of a large program too many. */
enum { NEGLIGIBLE_PART = 10000 };

/* A count that is dealt out in proportion to weights, with nothing lost to rounding. */
struct deal {
  uint64_t count, weight; /* what is left of each */
};

static uint64_t deal_share(struct deal *deal, uint64_t weight) {
  uint64_t share = weight && weight <= deal->weight
                       ? (uint64_t)((unsigned __int128)deal->count * weight / deal->weight)
                       : 0;
  deal->count -= share;
  deal->weight -= weight;
  return share;
}

struct division {
  const struct profile *profile;
  struct costs totals;
  struct chains lines, contexts; /* of each function */
  struct costs *unshared;        /* of each line */
  struct costs *own;             /* of each context, with its loops */
  stack_visitor *visit;
  void *state;
};

row_id enclosing_node(const struct profile *profile, row_id node, enum node_kind kind) {
  while (node && profile_node(profile, node)->kind != kind)
    node = profile_node(profile, node)->parent;
  return node;
}

static struct chains empty_chains(row_id owners, row_id rows) {
  return (struct chains){allocate(owners + 1, sizeof(row_id)), allocate(rows + 1, sizeof(row_id))};
}

static void chain(struct chains chains, row_id owner, row_id row) {
  chains.next[row] = chains.first[owner];
  chains.first[owner] = row;
}

static void group_by_function(struct division *division) {
  const struct profile *profile = division->profile;
  for (row_id id = profile_line_count(profile); id > 0; id--) {
    const struct line_row *line = profile_line(profile, id);
    division->unshared[id] = line->self;
    chain(division->lines, profile_place(profile, line->place)->function, id);
  }
  for (row_id id = profile_node_count(profile); id > 0; id--) {
    const struct node_row *node = profile_node(profile, id);
    costs_add(&division->own[id], &node->self);
    if (node->kind == NODE_LOOP)
      costs_add(&division->own[node->parent], &division->own[id]);
    else
      chain(division->contexts,
            profile_node(profile, enclosing_node(profile, id, NODE_FUNCTION))->function, id);
  }
}

/* Gives a context its part of each line of the function. */
static void share_lines(struct division *division, row_id function, row_id context,
                        struct deal *among_lines) {
  bool is_negligible = true;
  for (int cost = 0; cost < COST_COUNT; cost++)
    is_negligible &= among_lines[cost].count <= division->totals.of[cost] / NEGLIGIBLE_PART;
  for (row_id id = division->lines.first[function]; id; id = division->lines.next[id]) {
    struct costs part = {0}, *unshared = &division->unshared[id];
    bool has_cost = false;
    for (uint64_t rest = division->profile->measured; rest; rest &= rest - 1) {
      int cost = __builtin_ctzll(rest);
      struct deal *deal = &among_lines[cost];
      if (is_negligible)
        deal->count -= part.of[cost] = min_u64(deal->count, unshared->of[cost]);
      else
        part.of[cost] = deal_share(deal, unshared->of[cost]);
      unshared->of[cost] -= part.of[cost];
      has_cost |= part.of[cost] != 0;
    }
    if (has_cost)
      division->visit(profile_line(division->profile, id)->place, context, &part, division->state);
  }
}

static void divide_function(struct division *division, row_id function) {
  struct chains lines = division->lines, contexts = division->contexts;
  struct costs in_lines = {0}, in_contexts = {0};
  for (row_id id = lines.first[function]; id; id = lines.next[id])
    costs_add(&in_lines, &division->unshared[id]);
  for (row_id id = contexts.first[function]; id; id = contexts.next[id])
    costs_add(&in_contexts, &division->own[id]);

  struct deal among_contexts[COST_COUNT], among_lines[COST_COUNT];
  for (int cost = 0; cost < COST_COUNT; cost++)
    among_contexts[cost] = (struct deal){in_lines.of[cost], in_contexts.of[cost]};
  for (row_id id = contexts.first[function];; id = contexts.next[id]) {
    /* Context 0 comes last, and takes whatever the tree does not account for. */
    for (int cost = 0; cost < COST_COUNT; cost++) {
      uint64_t left = among_contexts[cost].count;
      among_lines[cost] = (struct deal){
          id ? deal_share(&among_contexts[cost], division->own[id].of[cost]) : left, left};
    }
    share_lines(division, function, id, among_lines);
    if (!id)
      return;
  }
}

void visit_stacks(const struct profile *profile, stack_visitor *visit, void *state) {
  row_id functions = profile_function_count(profile), lines = profile_line_count(profile),
         nodes = profile_node_count(profile);
  struct division division = {.profile = profile,
                              .totals = profile_totals(profile),
                              .lines = empty_chains(functions, lines),
                              .contexts = empty_chains(functions, nodes),
                              .unshared = allocate(lines + 1, sizeof(struct costs)),
                              .own = allocate(nodes + 1, sizeof(struct costs)),
                              .visit = visit,
                              .state = state};
  group_by_function(&division);
  for (row_id function = 0; function <= functions; function++)
    divide_function(&division, function);
  chains_release(&division.lines);
  chains_release(&division.contexts);
  free(division.unshared);
  free(division.own);
}
