#include "report/findings/cures.h"

#include "report/findings/rules.h"
#include "report/findings/structs.h"
#include "report/nests/search.h"

/* ---- Predictions. ---- */

static int stage_of(const struct inquiry *inquiry, int depth) {
  return (int)(inquiry->levels[depth].costs - data_levels);
}

static void estimate(struct draft *draft, int depth, uint64_t before, uint64_t after) {
  struct prediction *prediction = &draft->cure.prediction;
  prediction->basis = ESTIMATED;
  prediction->before[stage_of(draft->inquiry, depth)] += before;
  prediction->after[stage_of(draft->inquiry, depth)] += min_u64(before, after);
}

/* For data that shrinks to `part` of `whole`. Its misses shrink alike, and all but the cold ones go
 * once what passes between two uses of a line fits the level. */
static void estimate_shrinking(struct draft *draft, const struct suspect *suspect, uint64_t part,
                               uint64_t whole) {
  const struct refetch_row *refetch = &suspect->refetch;
  uint64_t between = refetch->misses ? refetch->bytes_between / refetch->misses : UINT64_MAX;
  uint64_t own = min_u64(between, profile_object(draft->profile, suspect->object)->peak);
  between -= own - scale_u64(own, min_u64(part, whole), max_u64(whole, 1));
  for (int depth = 0; whole && depth < draft->inquiry->depths; depth++) {
    const struct level_evidence *level = &suspect->levels[depth];
    uint64_t left = between <= cache_at(draft, depth)->size ? level->cold : level->misses;
    estimate(draft, depth, level->misses, scale_u64(left, part, whole));
  }
}

/* For accesses that come to use whole lines. */
static void estimate_whole_lines(struct draft *draft) {
  for (int depth = 0; depth < draft->inquiry->depths; depth++) {
    const struct level_evidence *level = &draft->levels[depth];
    if (level->bytes_fetched)
      estimate(
          draft, depth, level->misses,
          max_u64(level->cold, scale_u64(level->misses, level->bytes_used, level->bytes_fetched)));
  }
}

/* ---- Loops. ---- */

static const struct verdict_row *verdict_of(const struct profile *profile, row_id loop) {
  return profile_verdict(profile, loop_verdict(profile, loop));
}

/* The loop with the gravest verdict among `outer` and those between it and `inner`. */
static row_id gravest_loop(const struct profile *profile, row_id outer, row_id inner) {
  for (row_id id = 1; id <= profile_node_count(profile); id++) {
    const struct node_row *node = profile_node(profile, id);
    row_id gravest = outer;
    for (bool is_below = node->loop == inner; is_below && node->parent;) {
      node = profile_node(profile, node->parent);
      if (node->loop == outer)
        return gravest;
      if (verdict_of(profile, node->loop)->verdict > verdict_of(profile, gravest)->verdict)
        gravest = node->loop;
    }
  }
  return outer;
}

static string_id carried_variable(const struct profile *profile, row_id loop) {
  struct dep_row commonest = {0};
  for (row_id id = 1; id <= profile_dep_count(profile); id++) {
    const struct dep_row *dep = profile_dep(profile, id);
    if (dep->carrier == loop && dep->variable && dep->count > commonest.count)
      commonest = *dep;
  }
  return commonest.variable;
}

/* Whether iterations of one loop come to run between those of another inside it. */
static bool interleaves(const struct cure *cure, int outer, int inner) {
  const int *order = cure->change.order;
  while (*order != outer && *order != inner)
    order++;
  return *order == inner || (cure->action == TILE && inner > cure->change.top);
}

/* Exits and registers are known in every run, and no dependence in memory shows them. */
static void consult_source(const struct profile *profile, struct cure *cure) {
  struct loop_change *change = &cure->change;
  if (change->legality != UNCHECKED)
    return;
  for (int outer = change->top; outer < change->count; outer++) {
    for (int inner = outer + 1; inner < change->count; inner++) {
      const struct loop_row *row = profile_loop(profile, change->loops[inner].row);
      if (!interleaves(cure, outer, inner))
        continue;
      if (inner == outer + 1 && row->recurrence)
        change->obstacle = row->recurrence;
      else if (row->exits_early || profile_loop(profile, change->loops[outer].row)->exits_early)
        change->exiting = change->loops[row->exits_early ? inner : outer];
      else
        continue;
      change->legality = FORBIDDEN;
    }
  }
  if (change->legality == FORBIDDEN && cure->prediction.basis == SIMULATED)
    cure->prediction.basis = NO_PREDICTION;
}

/* If no loop around the innermost carries a dependence, their iterations may be interleaved at
 * will. If one does, the change may still be legal. */
static void consult_verdicts(const struct profile *profile, struct loop_change *change) {
  if (change->legality != UNCHECKED || change->count - change->top < 2)
    return;
  row_id loop =
      gravest_loop(profile, change->loops[change->top].row, change->loops[change->count - 1].row);
  uint64_t verdict = verdict_of(profile, loop)->verdict;
  change->has_clauses = verdict == VERDICT_WITH_CLAUSES;
  if (verdict == VERDICT_PARALLEL || verdict == VERDICT_WITH_CLAUSES)
    change->legality = LEGAL;
  else if (verdict != VERDICT_NEVER_REPEATED)
    change->suspected = loop;
  if (verdict == VERDICT_SERIAL)
    change->obstacle = carried_variable(profile, loop);
}

/* Whether a loop runs several loops, or has a store of its own. A peeled iteration is none. */
static bool holds_more_than_one(const struct draft *draft, row_id outer) {
  const struct profile *profile = draft->profile;
  row_id first_child = 0;
  for (row_id id = 1; id <= profile_node_count(profile); id++) {
    const struct node_row *node = profile_node(profile, id);
    if (!node->loop || profile_node(profile, node->parent)->loop != outer)
      continue;
    if (first_child && node->loop != first_child)
      return true;
    first_child = node->loop;
  }
  FOR_EACH_SUSPECT (suspect, draft->inquiry)
    if (suspect->site_object.loop == outer && suspect->site_object.costs.of[COST_DW] &&
        profile_place(profile, suspect->place)->line !=
            profile_place(profile, draft->root->place)->line)
      return true;
  return false;
}

static struct named_loop name_row(const struct profile *profile, row_id loop) {
  return (struct named_loop){.row = loop, .place = profile_loop(profile, loop)->place};
}

static void take_loop_pair(struct draft *draft, row_id outer, row_id inner) {
  const struct profile *profile = draft->profile;
  struct loop_change *change = &draft->cure.change;
  *change = (struct loop_change){.legality = UNCHECKED, .order = {0, 1}};
  if (outer && outer != inner)
    change->loops[change->count++] = name_row(profile, outer);
  if (inner)
    change->loops[change->count++] = name_row(profile, inner);
  change->splits = change->count == 2 && holds_more_than_one(draft, outer);
}

static void cure_loop_order(struct draft *draft) {
  const struct suspect *root = draft->root;
  struct loop_change *change = &draft->cure.change;
  draft->cure.action = REORDER_LOOPS;
  if (!walks_across_lines(root)) {
    take_loop_pair(draft, 0, root->site_object.loop);
    change->legality = FORBIDDEN;
    return;
  }
  take_loop_pair(draft, root->across.carrier, root->across.loop);
  change->order[0] = change->count - 1;
  change->order[1] = 0;
  estimate_whole_lines(draft);
}

static void cure_transposition(struct draft *draft) {
  uint64_t element = max_u64(draft->levels[0].bytes_used / max_u64(draft->levels[0].misses, 1), 1);
  uint64_t side = 1;
  /* A tile of either array in half of the level. */
  while (2 * (2 * side) * (2 * side) <= cache_at(draft, 0)->size / 2 / element)
    side *= 2;
  take_loop_pair(draft, draft->root->across.carrier, draft->root->across.loop);
  draft->cure.change.loops[0].tile = draft->cure.change.loops[1].tile = side;
  estimate_whole_lines(draft);
}

static void cure_distant_reuse(struct draft *draft) {
  const struct suspect *root = draft->root;
  struct cure *cure = &draft->cure;
  cure->action = TILE;
  if (walks_across_lines(root)) {
    cure_transposition(draft);
    return;
  }
  int depth = costliest_depth(draft->inquiry, root);
  take_loop_pair(draft, root->refetch.carrier, root->refetch.loop);
  cure->amount = cache_at(draft, depth ? depth - 1 : 0)->size / 2;
  if (cure->change.count < 2 ||
      verdict_of(draft->profile, root->refetch.carrier)->verdict == VERDICT_SERIAL) {
    cure->action = SHRINK_DATA;
    cure->amount = cache_at(draft, depth)->size;
    return;
  }
  uint64_t step =
      root->source_stride ? root->source_stride : mean_access_size(&root->site_object.costs);
  cure->change.loops[1].tile = max_u64(cure->amount / max_u64(step * draft->object_count, 1), 1);
}

/* ---- Data. ---- */

/* Adds the objects whose lines evicted a fair part of the root's. */
static void add_evictors(struct draft *draft, int depth) {
  enum { FAIR_PART_DIVISOR = 8 };
  const struct suspect *root = draft->root;
  for (row_id id = 1; id <= profile_eviction_count(draft->profile); id++) {
    const struct eviction_row *row = profile_eviction(draft->profile, id);
    if (row->place == root->place && row->object == root->object &&
        row->level == cache_at(draft, depth)->level &&
        row->conflict > root->levels[depth].conflict / FAIR_PART_DIVISOR)
      draft_add_object(draft, row->by_object);
  }
}

static void cure_set_conflict(struct draft *draft) {
  const struct suspect *root = draft->root;
  struct cure *cure = &draft->cure;
  int depth = conflict_depth(draft->inquiry, root);
  const struct cache_row *cache = cache_at(draft, depth);
  uint64_t stride = root_stride(draft);
  cure->amount = cache->line;
  if (stride > cache->line) {
    cure->action = PAD_ROWS;
    cure->pitch = stride;
    cure->amount = padding_for(stride, cache->line, cache->size / cache->ways / cache->line);
  } else {
    add_evictors(draft, depth);
    cure->action = is_most(root->regular, root->levels[0].misses) ? STAGGER_BLOCKS : CHANGE_LENGTH;
  }
  if (cure->action != CHANGE_LENGTH)
    estimate(draft, depth, draft->levels[depth].misses,
             draft->levels[depth].misses -
                 min_u64(draft->levels[depth].misses, draft->levels[depth].conflict));
}

/* Rows that were allocated one by one cannot be padded, and parts of one block are not blocks. */
static void suit_layout_to_data(struct draft *draft) {
  struct cure *cure = &draft->cure;
  const struct object_row *object = profile_object(draft->profile, draft->root->object);
  bool has_many_blocks = object->peak > object->size;
  bool is_one_block = !has_many_blocks && draft->object_count < 2;
  bool has_separate_rows = has_many_blocks && cure->pitch >= object->size;
  if ((cure->action == PAD_ROWS && has_separate_rows) ||
      (cure->action == CHANGE_LENGTH && !is_one_block)) {
    cure->action = STAGGER_BLOCKS;
    cure->amount = line_size(draft);
  } else if (cure->action == STAGGER_BLOCKS && is_one_block) {
    cure->action = PAD_ROWS;
  }
  /* A row grows by whole elements. */
  uint64_t element = struct_size(draft->profile, draft->root);
  if (cure->action == PAD_ROWS && element && cure->pitch > element && cure->pitch % element == 0)
    cure->amount = (cure->amount + element - 1) / element * element;
}

static void cure_cold_fields(struct draft *draft) {
  draft->cure.action = SPLIT_STRUCT;
  pack_hot_fields(draft->inquiry, draft->root, &draft->cure);
  if (is_most(draft->cure.amount, struct_size(draft->profile, draft->root) + 1))
    draft->cure.field_count = 0;
  const struct level_evidence *first = &draft->root->levels[0];
  FOR_EACH_SUSPECT (suspect, draft->inquiry)
    if (suspect->root == draft->root)
      estimate_shrinking(draft, suspect, first->bytes_used, first->bytes_fetched);
}

static void cure_struct_padding(struct draft *draft) {
  draft->cure.action = REORDER_FIELDS;
  pack_all_fields(draft->inquiry, draft->root, &draft->cure);
  FOR_EACH_SUSPECT (suspect, draft->inquiry)
    if (suspect->object == draft->root->object)
      estimate_shrinking(draft, suspect, draft->cure.amount,
                         struct_size(draft->profile, draft->root));
}

static void cure_scattered_misses(struct draft *draft) {
  draft->cure.action = PREFETCH;
  draft->cure.amount = prefetch_distance(draft->inquiry, draft->root);
  const struct suspect *root = draft->root;
  take_loop_pair(draft, 0, root->site_object.loop ? root->site_object.loop : root->refetch.loop);
  /* The first iterations of each entry have no prefetch before them. */
  uint64_t entries = profile_loop(draft->profile, draft->cure.change.loops[0].row)->entries;
  int last = draft->inquiry->depths - 1;
  estimate(draft, last, draft->levels[last].misses, entries * draft->cure.amount);
}

static void cure_split_access(struct draft *draft) {
  uint64_t size = min_u64(mean_access_size(&draft->root->site_object.costs), line_size(draft));
  draft->cure.action = ALIGN;
  for (draft->cure.amount = 1; draft->cure.amount < size;)
    draft->cure.amount *= 2;
}

static void cure_from_evidence(struct draft *draft) {
  struct cure *cure = &draft->cure;
  switch (draft->root->kind) {
  case LOOP_ORDER:
    return cure_loop_order(draft);
  case SET_CONFLICT:
    return cure_set_conflict(draft);
  case COLD_FIELDS:
    return cure_cold_fields(draft);
  case DISTANT_REUSE:
    return cure_distant_reuse(draft);
  case STRUCT_PADDING:
    return cure_struct_padding(draft);
  case SCATTERED_MISSES:
    return cure_scattered_misses(draft);
  case SPLIT_ACCESS:
    return cure_split_access(draft);
  case FALSE_SHARING:
    cure->action = SEPARATE_THREADS;
    cure->amount = line_size(draft);
    return;
  case POINTER_CHASING:
    cure->action = RELINK;
    return;
  case ALLOCATION_CHURN:
    cure->action = KEEP_ALLOCATION;
    return;
  default:
    cure->action = HUGE_PAGES;
  }
}

void choose_cure(struct draft *draft) {
  if (draft->root->cure)
    draft->cure = *draft->root->cure;
  else
    cure_from_evidence(draft);
  suit_layout_to_data(draft);
  consult_source(draft->profile, &draft->cure);
  consult_verdicts(draft->profile, &draft->cure.change);
}
