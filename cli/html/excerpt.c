#include "cli/html/excerpt.h"

#include "cli/output.h"
#include "cli/tree.h"
#include "profile/queries.h"

#include <stdlib.h>
#include <string.h>

const table_set unshown_tables =
    TABLE_BIT(miss_steps) | TABLE_BIT(refetches) | TABLE_BIT(unwritten_reads) |
    TABLE_BIT(interval_pages) | TABLE_BIT(loop_reuse) | TABLE_BIT(trace_nodes) |
    TABLE_BIT(hot_chunks) | TABLE_BIT(nests) | TABLE_BIT(nest_parts) | TABLE_BIT(nest_steps);

/* Of any other table, a row is kept if the first row that it refers to is. */
static const table_set weighed_tables =
    TABLE_BIT(functions) | TABLE_BIT(lines) | TABLE_BIT(calls) | TABLE_BIT(unseen_calls) |
    TABLE_BIT(loops) | TABLE_BIT(nodes) | TABLE_BIT(objects) | TABLE_BIT(touches) |
    TABLE_BIT(causes) | TABLE_BIT(evictions) | TABLE_BIT(sharing) | TABLE_BIT(deps) |
    TABLE_BIT(node_deps) | TABLE_BIT(patterns) | TABLE_BIT(findings);

/* Lines and intervals are short, and a gap among them misleads most. */
enum { SHORT_ROW_FACTOR = 4, WEIGHT_COUNT = UINT16_MAX + 1 };

/* The top bits of a float are in the order of its value, and few enough to count by. */
static uint16_t weight_of(const uint64_t *counts, const uint64_t *totals, size_t size) {
  float largest = 0;
  for (size_t at = 0; at < size; at++)
    if (counts[at] && totals[at] && (float)counts[at] > largest * (float)totals[at])
      largest = (float)counts[at] / (float)totals[at];
  uint32_t bits;
  memcpy(&bits, &largest, sizeof bits);
  return (uint16_t)(bits >> 15);
}

static void weigh_by_costs(struct excerpt *excerpt, enum table_id table, const struct costs *costs,
                           const struct costs *totals) {
  for (row_id id = 1; id <= profile_count(excerpt->whole, table); id++)
    excerpt->weights[table][id] = weight_of(costs[id].of, totals->of, COST_COUNT);
}

static void weigh_by_sums(struct excerpt *excerpt, enum table_id table) {
  const struct schema *schema = &schemas[table];
  uint64_t totals[MOST_ROW_WORDS] = {0};
  size_t size = schema->row_size / sizeof *totals, first = 0;
  for (row_id id = 1; id <= profile_count(excerpt->whole, table); id++)
    for (size_t at = 0; at < size; at++)
      totals[at] += profile_words(excerpt->whole, table, id)[at];
  for (const struct column *column = schema->columns; column < schema->end;
       first += column_words(column++))
    if (column->rule != RULE_SUM)
      totals[first] = 0;
  for (row_id id = 1; id <= profile_count(excerpt->whole, table); id++)
    excerpt->weights[table][id] = weight_of(profile_words(excerpt->whole, table, id), totals, size);
}

void excerpt_start(struct excerpt *excerpt, const struct profile *whole) {
  *excerpt = (struct excerpt){.whole = whole};
  for (int table = 0; table < TABLE_COUNT; table++) {
    size_t count = profile_count(whole, table) + 1;
    excerpt->weights[table] = allocate(count, sizeof(uint16_t));
    excerpt->is_kept[table] = allocate(count, sizeof(bool));
    excerpt->ids[table] = allocate(count, sizeof(uint32_t));
    if (has_table(weighed_tables, table))
      weigh_by_sums(excerpt, table);
  }
  struct tree tree = tree_build(whole);
  struct costs totals = profile_totals(whole);
  weigh_by_costs(excerpt, TABLE_nodes, tree.of_node, &totals);
  weigh_by_costs(excerpt, TABLE_functions, tree.of_function, &totals);
  weigh_by_costs(excerpt, TABLE_loops, tree.of_loop, &totals);
  tree_release(&tree);
}

static void keep_weightiest(struct excerpt *excerpt, enum table_id table, size_t most) {
  const uint16_t *weights = excerpt->weights[table];
  row_id count = profile_count(excerpt->whole, table);
  uint32_t *with_weight = allocate(WEIGHT_COUNT, sizeof *with_weight);
  for (row_id id = 1; id <= count; id++)
    with_weight[weights[id]]++;
  unsigned least = UINT16_MAX;
  for (; least && with_weight[least] < most; least--)
    most -= with_weight[least];
  for (row_id id = 1; id <= count; id++) {
    bool is_tied = weights[id] == least && most;
    most -= is_tied;
    excerpt->is_kept[table][id] = weights[id] > least || is_tied;
  }
  free(with_weight);
}

/* A row refers only to earlier ones, so one pass from the end reaches them all. */
static void keep_what_is_referred_to(struct excerpt *excerpt) {
  for (int table = TABLE_COUNT - 1; table >= 0; table--) {
    const struct schema *schema = &schemas[table];
    for (row_id id = profile_count(excerpt->whole, table); id > 0; id--) {
      const uint64_t *word = profile_words(excerpt->whole, table, id);
      for (const struct column *column = schema->columns;
           excerpt->is_kept[table][id] && column < schema->end; word += column_words(column++))
        if (column->type == COLUMN_ROW)
          excerpt->is_kept[column->target][*word] = true;
    }
  }
}

static void keep_details(struct excerpt *excerpt, enum table_id table, size_t most_unowned) {
  const struct schema *schema = &schemas[table];
  for (row_id id = 1; id <= profile_count(excerpt->whole, table); id++) {
    const uint64_t *word = profile_words(excerpt->whole, table, id);
    const struct column *column = schema->columns;
    while (column < schema->end && !(column->type == COLUMN_ROW && *word))
      word += column_words(column++);
    bool is_owned = column < schema->end;
    most_unowned -= !is_owned && most_unowned;
    excerpt->is_kept[table][id] |=
        is_owned ? excerpt->is_kept[column->target][*word] : most_unowned > 0;
  }
}

static void copy_table(struct excerpt *excerpt, enum table_id table) {
  const struct schema *schema = &schemas[table];
  for (row_id id = 1; id <= profile_count(excerpt->whole, table); id++) {
    excerpt->ids[table][id] = 0;
    if (!excerpt->is_kept[table][id])
      continue;
    uint64_t words[MOST_ROW_WORDS], *word = words;
    memcpy(words, profile_words(excerpt->whole, table, id), schema->row_size);
    for (const struct column *column = schema->columns; column < schema->end;
         word += column_words(column++)) {
      if (column->type == COLUMN_ROW)
        *word = excerpt->ids[column->target][*word];
      else if (column->type == COLUMN_STRING)
        *word = profile_intern(&excerpt->part, profile_string(excerpt->whole, *word));
    }
    excerpt->ids[table][id] = (uint32_t)profile_add(&excerpt->part, table, words);
  }
}

/* The nodes that are missing below each kept one become a single child, so sums stay true. */
static void fold_missing_nodes(struct excerpt *excerpt) {
  row_id count = profile_node_count(excerpt->whole);
  uint32_t *nearest = allocate(count + 1, sizeof *nearest);
  for (row_id id = 1; id <= count; id++) {
    const struct node_row *node = profile_node(excerpt->whole, id);
    uint32_t own = excerpt->ids[TABLE_nodes][id];
    nearest[id] = own ? own : nearest[node->parent];
    if (!own)
      profile_add_node(&excerpt->part,
                       (struct node_row){.parent = nearest[id],
                                         .kind = NODE_THREAD,
                                         .name = profile_intern(&excerpt->part, "(left out)"),
                                         .self = node->self});
  }
  free(nearest);
}

void excerpt_choose(struct excerpt *excerpt, size_t most) {
  enum { FEWEST_UNOWNED = 1024 }; /* so that facts and notes are never cut */
  for (int table = 0; table < TABLE_COUNT; table++) {
    memset(excerpt->is_kept[table], 0, profile_count(excerpt->whole, table) + 1);
    if (has_table(weighed_tables, table))
      keep_weightiest(excerpt, table, table == TABLE_lines ? SHORT_ROW_FACTOR * most : most);
  }
  keep_what_is_referred_to(excerpt);
  for (int table = 0; table < TABLE_COUNT; table++)
    if (!has_table(weighed_tables, table) && table != TABLE_places)
      keep_details(excerpt, table, FEWEST_UNOWNED + SHORT_ROW_FACTOR * most);
  keep_what_is_referred_to(excerpt);

  profile_release(&excerpt->part);
  excerpt->part.measured = excerpt->whole->measured;
  for (int table = 0; table < TABLE_COUNT; table++)
    copy_table(excerpt, table);
  fold_missing_nodes(excerpt);
  if (excerpt->part.truncated)
    fail("out of memory");
  excerpt->part.truncated = excerpt->whole->truncated;
}

size_t excerpt_left_out(const struct excerpt *excerpt, enum table_id table) {
  size_t count = 0;
  for (row_id id = 1; id <= profile_count(excerpt->whole, table); id++)
    count += !excerpt->is_kept[table][id];
  return count;
}

void excerpt_release(struct excerpt *excerpt) {
  for (int table = 0; table < TABLE_COUNT; table++) {
    free(excerpt->weights[table]);
    free(excerpt->is_kept[table]);
    free(excerpt->ids[table]);
  }
  profile_release(&excerpt->part);
}
