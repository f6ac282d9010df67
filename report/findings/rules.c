/* docs/findings.md states each rule in words. They are tried from the most specific cause to the
 * least, since a loop in the wrong order, say, also overflows the TLB and wastes lines. */
#include "report/findings/rules.h"

#include "report/findings/structs.h"

enum {
  FEWEST_REFETCHES = 2,     /* of each line, for tiling to be worth a thought */
  MOST_USES_PER_FETCH = 16, /* of each byte; beyond that, the loop is tiled well enough */
  LARGEST_RECORD_LINES = 8, /* a larger struct that conflicts is a buffer, and better padded */
  PADDING_DIVISOR = 5,      /* another order of fields must save this part of a struct */
  SPLIT_DIVISOR = 5,        /* this part of a place's accesses must be split */
  /* With fewer instructions between misses, the processor looks far enough ahead by itself. */
  FEWEST_INSTRUCTIONS_PER_MISS = 16,
  SHORTEST_DISTANCE = 4,
  LONGEST_DISTANCE = 64,
};

static uint64_t warm_cycles(const struct inquiry *inquiry, const struct suspect *suspect,
                            int depth) {
  const struct level_evidence *level = &suspect->levels[depth];
  return (level->capacity + level->conflict) * miss_cycles(depth, inquiry->depths);
}

static uint64_t warm_cycles_from(const struct inquiry *inquiry, const struct suspect *suspect,
                                 int depth) {
  uint64_t cycles = 0;
  for (; depth < inquiry->depths; depth++)
    cycles += warm_cycles(inquiry, suspect, depth);
  return cycles;
}

static bool is_regular(const struct suspect *suspect) {
  return is_most(suspect->regular, suspect->levels[0].misses);
}

static struct miss_pattern pattern_of(const struct suspect *suspect) {
  return (struct miss_pattern){.misses = suspect->levels[0].misses,
                               .conflicts = suspect->levels[0].conflict,
                               .regular = suspect->regular,
                               .stride = steady_stride(suspect),
                               .chases = suspect->site_object.chases};
}

static bool waits_for_each_link(const struct suspect *suspect) {
  struct miss_pattern pattern = pattern_of(suspect);
  return pattern.chases && suspect->levels[0].bytes_fetched && !is_prefetched(&pattern);
}

int costliest_depth(const struct inquiry *inquiry, const struct suspect *suspect) {
  int costliest = 0;
  for (int depth = 1; depth < inquiry->depths; depth++)
    if (warm_cycles(inquiry, suspect, depth) > warm_cycles(inquiry, suspect, costliest))
      costliest = depth;
  return costliest;
}

/* One line that misses every level again and again is being flushed, not crowded out. */
static bool is_flushed(const struct inquiry *inquiry, const struct suspect *suspect) {
  return inquiry->depths > 1 && !suspect->step.stride &&
         is_most(suspect->step.strided, suspect->levels[0].misses) &&
         is_most(suspect->levels[inquiry->depths - 1].misses, suspect->levels[0].misses);
}

int conflict_depth(const struct inquiry *inquiry, const struct suspect *suspect) {
  if (is_flushed(inquiry, suspect))
    return -1;
  /* Scattered accesses to data that nearly fits have conflicts too, which no padding removes. */
  if (!is_regular(suspect) && !is_most(suspect->aligned, suspect->levels[0].misses))
    return -1;
  for (int depth = 0; depth <= costliest_depth(inquiry, suspect); depth++)
    if (is_most(suspect->levels[depth].conflict, suspect->levels[depth].misses))
      return depth;
  return -1;
}

static bool uses_at_most(const struct level_evidence *level, uint64_t parts, uint64_t of) {
  /* The slack is for neighbours at the ends of an array. */
  uint64_t share = level->bytes_fetched / of * parts;
  return level->bytes_fetched && level->bytes_used <= share + share / 16;
}

bool walks_across_lines(const struct suspect *suspect) {
  const struct refetch_row *across = &suspect->across;
  /* A loop between the two may repeat the walk, as k does when i is innermost in a product. */
  uint64_t repeats = suspect->refetch.carrier == across->carrier ? 0 : suspect->refetch.misses;
  uint64_t misses = suspect->levels[0].misses - min_u64(repeats, suspect->levels[0].misses);
  return across->carrier && across->carrier != across->loop && !suspect->site_object.chases &&
         across->stepping > misses / 3 && uses_at_most(&suspect->levels[0], 1, 2);
}

/* Whether its loop also streams through as much other data, which a swap would make it skip across
 * instead, as in a transposition. */
static bool swap_moves_problem(const struct inquiry *inquiry, const struct suspect *suspect) {
  uint64_t streamed = 0;
  FOR_EACH_SUSPECT (other, inquiry) {
    const struct level_evidence *first = &other->levels[0];
    if (other->shared ||
        !are_neighbours(inquiry->profile, &other->site_object, &suspect->site_object) ||
        !is_regular(other) || uses_at_most(first, 1, 2))
      continue;
    uint64_t carried =
        other->refetch.carrier == suspect->across.carrier ? other->refetch.misses : 0;
    streamed += (first->misses - min_u64(carried, first->misses)) * inquiry->levels[0].cache.line;
  }
  return is_most(streamed, suspect->levels[0].bytes_used);
}

static bool has_cold_fields(const struct inquiry *inquiry, const struct suspect *suspect) {
  const struct level_evidence *level = &suspect->levels[costliest_depth(inquiry, suspect)];
  uint64_t size = struct_size(inquiry->profile, suspect),
           hot = size ? hot_bytes(inquiry, suspect) : 0;
  bool is_mostly_cold = hot && hot <= size / 4 && size >= inquiry->levels[0].cache.line;
  if (!is_regular(suspect) || suspect->site_object.chases)
    return is_mostly_cold && uses_at_most(level, 1, 2);
  if (is_mostly_cold)
    return uses_at_most(level, 3, 4);
  return hot && hot <= size / 2 && uses_at_most(level, 1, 2);
}

static bool is_mostly_padding(const struct inquiry *inquiry, const struct suspect *suspect) {
  struct cure packed;
  uint64_t size = struct_size(inquiry->profile, suspect);
  return pack_all_fields(inquiry, suspect, &packed) &&
         packed.amount <= size - size / PADDING_DIVISOR &&
         is_most(hot_bytes(inquiry, suspect), packed.amount);
}

static bool is_linear_in_a_nest(const struct profile *profile, row_id place) {
  for (row_id id = 1; id <= profile_nest_part_count(profile); id++)
    if (profile_nest_part(profile, id)->place == place &&
        !(profile_nest_part(profile, id)->flags & MPROF_PART_IRREGULAR))
      return true;
  return false;
}

/* As down one column of a matrix, where no loop goes on to the next column. An index that wraps
 * around has a steady stride too, but no layout suits it. */
static bool picks_at_intervals(const struct inquiry *inquiry, const struct suspect *suspect) {
  return steady_stride(suspect) && !suspect->site_object.chases &&
         uses_at_most(&suspect->levels[costliest_depth(inquiry, suspect)], 1, 4) &&
         suspect->refetch.stepping <= suspect->refetch.misses / 3 &&
         is_linear_in_a_nest(inquiry->profile, suspect->place);
}

uint64_t prefetch_distance(const struct inquiry *inquiry, const struct suspect *suspect) {
  row_id loop = suspect->site_object.loop ? suspect->site_object.loop : suspect->refetch.loop;
  uint64_t accesses = accesses_in(&suspect->site_object.costs);
  uint64_t misses = inquiry->depths ? suspect->levels[inquiry->depths - 1].misses : 0;
  if (!loop || !misses || !accesses || is_regular(suspect) || suspect->site_object.chases ||
      !is_most(misses * LAST_LEVEL_CYCLES,
               cache_cycles(inquiry->profile, &suspect->site_object.costs)))
    return 0;
  /* An access that few iterations make, as in an interpreter, cannot be foreseen. A linear
   * one is not scattered, whatever a sample says. */
  if (!is_most(accesses, profile_loop(inquiry->profile, loop)->iterations) ||
      is_linear_in_a_nest(inquiry->profile, suspect->place))
    return 0;
  uint64_t instructions = costs_within(inquiry->profile, loop).of[COST_IR];
  /* Twice the latency, since the loop will run faster than its instructions suggest. */
  uint64_t to_hide = (uint64_t)2 * LAST_LEVEL_CYCLES * INSTRUCTIONS_PER_CYCLE;
  uint64_t distance = SHORTEST_DISTANCE;
  while (distance < LONGEST_DISTANCE && distance * (instructions / accesses) < to_hide)
    distance *= 2;
  uint64_t trips = accesses / max_u64(profile_loop(inquiry->profile, loop)->entries, 1);
  return instructions / misses >= FEWEST_INSTRUCTIONS_PER_MISS && trips >= 4 * distance ? distance
                                                                                        : 0;
}

uint64_t splits_of(const struct inquiry *inquiry, const struct suspect *suspect) {
  const struct profile *profile = inquiry->profile;
  const struct costs *all =
      &profile_line(profile, profile_find_line(profile, (struct line_row){.place = suspect->place}))
           ->self;
  return scale_u64(all->of[COST_SPLITS], accesses_in(&suspect->site_object.costs),
                   max_u64(accesses_in(all), 1));
}

static bool is_often_split(const struct inquiry *inquiry, const struct suspect *suspect) {
  return splits_of(inquiry, suspect) > accesses_in(&suspect->site_object.costs) / SPLIT_DIVISOR;
}

/* No alignment suits a loop that reads an array at several offsets, as a stencil does. */
static bool can_be_aligned(const struct inquiry *inquiry, const struct suspect *suspect) {
  int readers = 0;
  FOR_EACH_SUSPECT (other, inquiry) {
    if (other->object != suspect->object ||
        !are_neighbours(inquiry->profile, &other->site_object, &suspect->site_object) ||
        !is_most(accesses_in(&other->site_object.costs),
                 accesses_in(&suspect->site_object.costs) / 2))
      continue;
    if (!is_often_split(inquiry, other))
      return false;
    readers += other->site_object.costs.of[COST_DR] != 0;
  }
  return readers <= 1;
}

uint64_t refetches_per_line(const struct inquiry *inquiry, row_id object, int depth) {
  uint64_t cold = 0, capacity = 0;
  FOR_EACH_SUSPECT (suspect, inquiry) {
    cold += suspect->object == object ? suspect->levels[depth].cold : 0;
    capacity += suspect->object == object ? suspect->levels[depth].capacity : 0;
  }
  uint64_t size = profile_object(inquiry->profile, object)->size;
  uint64_t lines = max_u64(max_u64(cold, size / inquiry->levels[depth].cache.line), 1);
  return (capacity + lines / 2) / lines;
}

/* Streams that miss only the first level are what prefetchers are for. */
static bool is_reused_too_late(const struct inquiry *inquiry, const struct suspect *suspect) {
  int depth = costliest_depth(inquiry, suspect);
  const struct level_evidence *level = &suspect->levels[depth];
  struct miss_pattern pattern = pattern_of(suspect);
  if ((depth == 0 && inquiry->depths > 1) || !is_prefetched(&pattern) ||
      suspect->site_object.chases || !is_most(level->capacity, level->misses) ||
      refetches_per_line(inquiry, suspect->object, depth) <= FEWEST_REFETCHES)
    return false;
  uint64_t accessed = 0, fetched = 0;
  FOR_EACH_SUSPECT (other, inquiry) {
    if (other->object != suspect->object ||
        !are_neighbours(inquiry->profile, &other->site_object, &suspect->site_object))
      continue;
    accessed += bytes_in(&other->site_object.costs);
    fetched += other->levels[depth].bytes_fetched;
  }
  return accessed / MOST_USES_PER_FETCH <= fetched;
}

/* A few pages can also evict each other from one set of the TLB, but then their lines are reused
 * soon: within the smallest size that the reuse analysis tells apart. */
static bool ranges_over_many_pages(const struct inquiry *inquiry, const struct suspect *suspect) {
  enum { FEW_LINES_BYTES = 4096 };
  struct loop_reuse_row key = {suspect->site_object.loop, suspect->object, FEW_LINES_BYTES, 0};
  uint64_t soon =
      profile_loop_reuse(inquiry->profile, profile_find_loop_reuse(inquiry->profile, key))
          ->accesses;
  uint64_t accesses = 0, misses = 0;
  FOR_EACH_SUSPECT (other, inquiry) {
    if (other->object != suspect->object || other->site_object.loop != suspect->site_object.loop)
      continue;
    accesses += accesses_in(&other->site_object.costs);
    misses += other->site_object.costs.of[COST_TLB1_MISSES];
  }
  return is_most(accesses - min_u64(soon, accesses), misses);
}

static enum finding_kind diagnose(const struct inquiry *inquiry, const struct suspect *suspect) {
  const struct costs *costs = &suspect->site_object.costs;
  if (is_most(splits_of(inquiry, suspect) * SPLIT_CYCLES, suspect->whole_cost))
    return can_be_aligned(inquiry, suspect) ? SPLIT_ACCESS : HEALTHY;
  int conflicts_at = conflict_depth(inquiry, suspect);
  if (conflicts_at == 0)
    return SET_CONFLICT;
  bool walks_across = walks_across_lines(suspect);
  if (walks_across && !swap_moves_problem(inquiry, suspect))
    return LOOP_ORDER;
  if (walks_across)
    return conflicts_at > 0 ? SET_CONFLICT : DISTANT_REUSE;
  if (tlb_cycles(costs) > cache_cycles(inquiry->profile, costs))
    return ranges_over_many_pages(inquiry, suspect) ? TLB_REACH : HEALTHY;
  if (waits_for_each_link(suspect))
    return POINTER_CHASING;
  uint64_t size = struct_size(inquiry->profile, suspect);
  uint64_t lines = size / max_u64(inquiry->levels[0].cache.line, 1);
  if (conflicts_at > 0 && (!lines || lines > LARGEST_RECORD_LINES))
    return SET_CONFLICT;
  if (is_mostly_padding(inquiry, suspect))
    return STRUCT_PADDING;
  if (has_cold_fields(inquiry, suspect))
    return COLD_FIELDS;
  if (picks_at_intervals(inquiry, suspect))
    return has_fields(inquiry->profile, suspect->object) ? COLD_FIELDS : LOOP_ORDER;
  if (conflicts_at > 0)
    return SET_CONFLICT;
  if (is_reused_too_late(inquiry, suspect))
    return DISTANT_REUSE;
  if (prefetch_distance(inquiry, suspect))
    return SCATTERED_MISSES;
  return is_most(costs->of[COST_TLB2_MISSES], suspect->levels[0].misses) ? TLB_REACH : HEALTHY;
}

/* As if no miss overlapped another. */
static uint64_t avoidable_cycles(const struct inquiry *inquiry, const struct suspect *suspect) {
  const struct costs *costs = &suspect->site_object.costs;
  switch (suspect->kind) {
  case HEALTHY:
    return 0;
  case TLB_REACH:
    return tlb_cycles(costs);
  case SET_CONFLICT:
    return warm_cycles_from(inquiry, suspect, conflict_depth(inquiry, suspect));
  case SCATTERED_MISSES:
    return cache_cycles(inquiry->profile, costs) + tlb_cycles(costs);
  default:
    return warm_cycles_from(inquiry, suspect, 0) + tlb_cycles(costs);
  }
}

static void judge(const struct inquiry *inquiry, struct suspect *suspect) {
  if (suspect->shared) {
    suspect->kind = FALSE_SHARING;
    suspect->cost = suspect->whole_cost =
        profile_shared(inquiry->profile, suspect->shared)->transfers * TRANSFER_CYCLES;
    return;
  }
  const struct costs *costs = &suspect->site_object.costs;
  struct miss_pattern pattern = pattern_of(suspect);
  uint64_t overlap = overlap_of(&pattern), splitting = splits_of(inquiry, suspect) * SPLIT_CYCLES;
  suspect->whole_cost =
      (cache_cycles(inquiry->profile, costs) + tlb_cycles(costs)) / overlap + splitting;
  if (suspect->whole_cost <= inquiry->run_cost / NEGLIGIBLE_DIVISOR)
    return;
  suspect->kind = diagnose(inquiry, suspect);
  suspect->cost =
      suspect->kind == SPLIT_ACCESS ? splitting : avoidable_cycles(inquiry, suspect) / overlap;
}

void judge_suspects(struct inquiry *inquiry) {
  inquiry->run_cost = estimate_cycles(inquiry->profile).total;
  FOR_EACH_SUSPECT (suspect, inquiry)
    judge(inquiry, suspect);
}
