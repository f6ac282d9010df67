#include "report/findings/trials.h"

#include "report/findings/rules.h"
#include "report/nests/search.h"

/* These keep all trials together within about 50 ms, or a twentieth of a longer run. */
enum { LEAST_STEPS = 1500000, INSTRUCTIONS_PER_STEP = 800, MOST_SYSTEMS = 1500 };

/* A finding names the objects that cost at least this part of what its first does. */
enum { NAMED_DIVISOR = 8 };

static row_id busiest_nest_with(const struct profile *profile, row_id place) {
  row_id busiest = 0;
  double most = 0;
  for (row_id id = 1; id <= profile_nest_part_count(profile); id++) {
    const struct nest_part_row *part = profile_nest_part(profile, id);
    const struct nest_row *nest = profile_nest(profile, part->nest);
    double accesses = (double)nest->accesses * (double)nest->entries;
    if (part->place == place && accesses > most) {
      busiest = part->nest;
      most = accesses;
    }
  }
  return busiest;
}

/* Of several, the deepest, and then that with the longest stride; NULL if there is none. */
static const struct part *access_at(const struct part *loop, row_id place) {
  const struct part *found = NULL;
  FOR_EACH_WITHIN (part, loop)
    if (is_linear_access(part) && part->place == place &&
        (!found || part->depth > found->depth ||
         (part->depth == found->depth &&
          stride_of(part, part->depth - 1) > stride_of(found, part->depth - 1))))
      found = part;
  return found;
}

static void note_stride(struct suspect *suspect, const struct part *access, uint64_t line) {
  suspect->source_stride = stride_of(access, access->depth - 1);
  int64_t low = access->start.constant, high = low + access->extent.constant;
  FOR_EACH_WITHIN (other, access->loops[access->depth - 1]) {
    int64_t start = other->start.constant, end = start + other->extent.constant;
    if (is_linear_access(other) && other->depth == access->depth &&
        stride_of(other, access->depth - 1) == suspect->source_stride && start <= high &&
        end >= low) {
      low = start < low ? start : low;
      high = end > high ? end : high;
    }
  }
  suspect->source_bytes = min_u64((uint64_t)(high - low), line);
}

static struct named_loop name_loop(const struct profile *profile, const struct part *loop) {
  return loop ? (struct named_loop){loop_row_of(profile, loop), loop->place, loop->name, 0}
              : (struct named_loop){0};
}

static string_id variable_at(const struct inquiry *inquiry, const struct part *access) {
  FOR_EACH_SUSPECT (suspect, inquiry)
    if (access && suspect->place == access->place)
      return suspect->site_object.variable
                 ? suspect->site_object.variable
                 : profile_object(inquiry->profile, suspect->object)->name;
  return 0;
}

static struct loop_change describe_change(const struct inquiry *inquiry,
                                          const struct outcome *outcome) {
  const struct profile *profile = inquiry->profile;
  const struct change *change = &outcome->change;
  const struct conditions *conditions = &outcome->conditions;
  struct loop_change described = {.count = change->inner->depth + 1,
                                  .top = change->top,
                                  .legality = conditions->legality,
                                  .obstacle = variable_at(inquiry, conditions->obstacle),
                                  .splits = conditions->splits,
                                  .moves_threads = conditions->moves_threads,
                                  .expanded_count = conditions->expanded_count,
                                  .rounds = conditions->rounded,
                                  .rounded = conditions->rounded ? conditions->rounded->name : 0,
                                  .bounded = name_loop(profile, conditions->bounded)};
  for (int depth = 0; depth < described.count; depth++) {
    described.loops[depth] = name_loop(profile, change->inner->loops[depth]);
    described.loops[depth].tile = (uint64_t)change->tiles[depth];
    described.order[depth] = change->order[depth];
  }
  for (int index = 0; index < conditions->expanded_count; index++)
    described.expanded[index] = conditions->expanded[index]->name;
  for (struct unit unit = {0}; next_unit(change, &unit);)
    if (unit.is_changed && unit.loop != change->inner && described.follower_count < MOST_FOLLOWERS)
      described.followers[described.follower_count++] = name_loop(profile, unit.loop);
  return described;
}

/* The distance that most of the arrays in a loop keep from the next, as rows do; or 0. */
static uint64_t spacing_of_arrays(const struct part *loop) {
  uint64_t spacing = 0;
  int64_t votes = 0;
  FOR_EACH_WITHIN (part, loop) {
    uint64_t nearest = UINT64_MAX;
    FOR_EACH_WITHIN (other, loop)
      if (is_linear_access(part) && is_linear_access(other) &&
          other->array->range.low > part->array->range.low)
        nearest = min_u64(nearest, (uint64_t)(other->array->range.low - part->array->range.low));
    if (nearest == UINT64_MAX)
      continue;
    spacing = votes ? spacing : nearest;
    votes += nearest == spacing ? 1 : -1;
  }
  return votes > 1 ? spacing : 0;
}

static enum finding_kind describe_outcome(const struct inquiry *inquiry,
                                          const struct outcome *outcome, struct cure *cure) {
  const struct change *change = &outcome->change;
  for (int stage = 0; stage < STAGES; stage++) {
    cure->prediction.before[stage] = outcome->misses_before[stage];
    cure->prediction.after[stage] = outcome->misses_after[stage];
  }
  if (moves_loops(change)) {
    cure->change = describe_change(inquiry, outcome);
    cure->action = is_tiling(change) ? TILE : REORDER_LOOPS;
    return is_tiling(change) ? DISTANT_REUSE : LOOP_ORDER;
  }
  cure->action = change->padding ? PAD_ROWS : STAGGER_BLOCKS;
  cure->amount = change->padding ? change->padding : change->stagger;
  cure->pitch = change->padding ? change->pitch : spacing_of_arrays(change->inner);
  return SET_CONFLICT;
}

static void adopt(struct inquiry *inquiry, struct suspect *culprit, const struct outcome *outcome,
                  bool fits) {
  const struct change *change = &outcome->change;
  /* Smaller structs are less work than tiles, and help every loop. */
  bool is_struct = culprit->kind == COLD_FIELDS || culprit->kind == STRUCT_PADDING;
  bool is_certain = fits && outcome->conditions.legality != FORBIDDEN;
  bool reorders = moves_loops(change) && !is_tiling(change);
  /* A model that does not fit still knows the strides, and so the order, of loops that the rules
   * blame. */
  bool is_adopted = reorders ? is_certain || culprit->cost : fits && !is_struct;
  if (!is_adopted)
    return;
  struct cure *cure = arena_allocate(&inquiry->arena, sizeof *cure);
  if (!cure)
    return;
  if (is_certain)
    cure->prediction.basis = SIMULATED;
  enum finding_kind kind = describe_outcome(inquiry, outcome, cure);
  const struct part *scope =
      change->inner->loops[moves_loops(change) ? change->top : change->inner->depth];
  FOR_EACH_SUSPECT (suspect, inquiry) {
    if (suspect->shared || suspect->cure || !access_at(scope, suspect->place))
      continue;
    bool is_named = suspect->whole_cost >= culprit->whole_cost / NAMED_DIVISOR;
    suspect->is_tried = true;
    suspect->cure = cure;
    suspect->kind = is_named ? kind : HEALTHY;
    suspect->cost = suspect == culprit ? gain_of(outcome) : is_named;
  }
}

/* The rules blamed loops, or the pages of a walk down columns, where nothing was found to help. */
static void acquit(const struct inquiry *inquiry, const struct part *loop) {
  FOR_EACH_SUSPECT (suspect, inquiry) {
    const struct part *access =
        suspect->cure || !suspect->cost ? NULL : access_at(loop, suspect->place);
    if (!access)
      continue;
    row_id carrier =
        walks_across_lines(suspect) ? suspect->across.carrier : suspect->refetch.carrier;
    for (int depth = first_moving_depth(loop); depth < loop->depth; depth++)
      if (suspect->kind == TLB_REACH
              ? stride_of(access, depth) == (uint64_t)access->extent.constant
              : (suspect->kind == LOOP_ORDER || suspect->kind == DISTANT_REUSE) &&
                    carrier == loop_row_of(inquiry->profile, loop->loops[depth])) {
        suspect->kind = HEALTHY;
        suspect->cost = 0;
      }
  }
}

static void try_loop(struct inquiry *inquiry, struct bench *bench, struct suspect *culprit) {
  row_id nest = busiest_nest_with(inquiry->profile, culprit->place);
  const struct part *access = nest && nest_load(&bench->nest, inquiry->profile, nest)
                                  ? access_at(bench->nest.parts, culprit->place)
                                  : NULL;
  if (!access)
    return;
  const struct part *loop = access->loops[access->depth - 1];
  bool has_conflicts = false;
  FOR_EACH_SUSPECT (suspect, inquiry) {
    const struct part *own = suspect->shared ? NULL : access_at(loop, suspect->place);
    if (!own || own->depth != access->depth)
      continue;
    suspect->is_tried = true;
    note_stride(suspect, own, inquiry->levels[0].cache.line);
    has_conflicts |= suspect->cost && conflict_depth(inquiry, suspect) >= 0;
  }
  if (!bench_prepare(bench, access))
    return;
  struct outcome best;
  enum search_result result = search_changes(bench, access, has_conflicts, &best);
  if (result == CHANGE_FOUND)
    adopt(inquiry, culprit, &best, bench->fits);
  else if (result == NO_CHANGE_PAYS)
    acquit(inquiry, loop);
}

static uint64_t cost_of_loop(const struct inquiry *inquiry, row_id loop) {
  uint64_t cost = 0;
  FOR_EACH_SUSPECT (suspect, inquiry)
    cost += suspect->site_object.loop == loop ? suspect->whole_cost : 0;
  return cost;
}

static struct bench *start_bench(struct inquiry *inquiry) {
  struct bench *bench = arena_allocate(&inquiry->arena, sizeof *bench);
  if (!bench)
    return NULL;
  bench->profile = inquiry->profile;
  bench->steps_left = max_u64(inquiry->totals.of[COST_IR] / INSTRUCTIONS_PER_STEP, LEAST_STEPS);
  bench->prover.systems_left = MOST_SYSTEMS;
  if (!hardware_start(&bench->hardware, inquiry->profile))
    bench->steps_left = 0;
  return bench;
}

void try_cures(struct inquiry *inquiry, uint64_t smallest) {
  enum { MOST_SUSPECTS = 200 };
  struct bench *bench = NULL;
  for (size_t index = 0; index < min_u64(inquiry->count, MOST_SUSPECTS); index++) {
    struct suspect *suspect = &inquiry->suspects[index];
    if (suspect->is_tried || !suspect->site_object.loop || suspect->kind == SPLIT_ACCESS ||
        cost_of_loop(inquiry, suspect->site_object.loop) < smallest ||
        !busiest_nest_with(inquiry->profile, suspect->place))
      continue;
    bench = bench ? bench : start_bench(inquiry);
    if (bench && bench->steps_left)
      try_loop(inquiry, bench, suspect);
  }
  if (bench)
    hardware_release(&bench->hardware);
}
