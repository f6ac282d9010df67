/* docs/findings.md states each rule in words. They are tried from the most specific cause to the
 * least, since a loop in the wrong order, say, also overflows the TLB and wastes lines. */
#include "report/findings/rules.h"

/* Cycles that a miss adds, typical of current x86-64 processors. */
enum {
  FIRST_LEVEL_CYCLES = 12,
  MIDDLE_LEVEL_CYCLES = 35,
  LAST_LEVEL_CYCLES = 150,
  TLB1_CYCLES = 7,
  TLB2_CYCLES = 30,
  TRANSFER_CYCLES = 50,
  INSTRUCTIONS_PER_CYCLE = 2,
};

/* How many misses wait at once: alone, as far as the processor looks ahead, or prefetched. */
enum { DEPENDENT_OVERLAP = 1, INDEPENDENT_OVERLAP = 3, PREFETCHED_OVERLAP = 8 };

enum {
  LONGEST_PREFETCHED_STRIDE = 2048,
  FEWEST_REFETCHES = 2,      /* of each line, for tiling to be worth a thought */
  MOST_USES_PER_FETCH = 16,  /* of each byte; beyond that, the loop is tiled well enough */
  LARGEST_RECORD_LINES = 8,  /* a larger struct that conflicts is a buffer, and better padded */
  NEGLIGIBLE_DIVISOR = 1000, /* of the run's cost */
};

static bool is_most(uint64_t part, uint64_t whole) { return part > whole / 2; }

static uint64_t miss_cycles(const struct inquiry *inquiry, int depth) {
  if (depth == inquiry->depths - 1)
    return LAST_LEVEL_CYCLES;
  return depth ? MIDDLE_LEVEL_CYCLES : FIRST_LEVEL_CYCLES;
}

static uint64_t warm_cycles(const struct inquiry *inquiry, const struct suspect *suspect,
                            int depth) {
  const struct level_evidence *level = &suspect->levels[depth];
  return (level->capacity + level->conflict) * miss_cycles(inquiry, depth);
}

static uint64_t warm_cycles_from(const struct inquiry *inquiry, const struct suspect *suspect,
                                 int depth) {
  uint64_t cycles = 0;
  for (; depth < inquiry->depths; depth++)
    cycles += warm_cycles(inquiry, suspect, depth);
  return cycles;
}

static uint64_t cache_cycles(const struct inquiry *inquiry, const struct suspect *suspect) {
  uint64_t cycles = 0;
  for (int depth = 0; depth < inquiry->depths; depth++)
    cycles += suspect->levels[depth].misses * miss_cycles(inquiry, depth);
  return cycles;
}

static uint64_t tlb_cycles(const struct suspect *suspect) {
  const struct costs *costs = &suspect->site_object.costs;
  return costs->of[COST_TLB1_MISSES] * TLB1_CYCLES + costs->of[COST_TLB2_MISSES] * TLB2_CYCLES;
}

static bool is_regular(const struct suspect *suspect) {
  return is_most(suspect->regular, suspect->levels[0].misses);
}

static bool is_prefetched(const struct suspect *suspect) {
  return is_regular(suspect) && steady_stride(suspect) <= LONGEST_PREFETCHED_STRIDE;
}

static bool waits_for_each_link(const struct suspect *suspect) {
  return suspect->site_object.chases && suspect->levels[0].bytes_fetched && !is_prefetched(suspect);
}

static uint64_t overlap_of(const struct inquiry *inquiry, const struct suspect *suspect) {
  if (is_prefetched(suspect) && conflict_depth(inquiry, suspect) != 0)
    return PREFETCHED_OVERLAP;
  return suspect->site_object.chases ? DEPENDENT_OVERLAP : INDEPENDENT_OVERLAP;
}

int costliest_depth(const struct inquiry *inquiry, const struct suspect *suspect) {
  int costliest = 0;
  for (int depth = 1; depth < inquiry->depths; depth++)
    if (warm_cycles(inquiry, suspect, depth) > warm_cycles(inquiry, suspect, costliest))
      costliest = depth;
  return costliest;
}

int conflict_depth(const struct inquiry *inquiry, const struct suspect *suspect) {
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

/* As in a transposition: the loop also streams through as much other data, which a swap would make
 * it skip across instead. */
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

static uint64_t struct_size(const struct inquiry *inquiry, const struct suspect *suspect) {
  return profile_field(inquiry->profile, suspect->site_object.field)->type_size;
}

static bool has_cold_fields(const struct inquiry *inquiry, const struct suspect *suspect) {
  const struct level_evidence *level = &suspect->levels[costliest_depth(inquiry, suspect)];
  uint64_t size = struct_size(inquiry, suspect), hot = size ? hot_bytes(inquiry, suspect) : 0;
  bool is_mostly_cold = hot && hot <= size / 4 && size >= inquiry->levels[0].cache.line;
  if (!is_regular(suspect) || suspect->site_object.chases)
    return is_mostly_cold && uses_at_most(level, 1, 2);
  if (is_mostly_cold)
    return uses_at_most(level, 3, 4);
  if (hot && hot <= size / 2)
    return uses_at_most(level, 1, 2);
  return steady_stride(suspect) && uses_at_most(level, 1, 4) &&
         suspect->refetch.stepping <= suspect->refetch.misses / 3;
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
  if ((depth == 0 && inquiry->depths > 1) || !is_regular(suspect) || suspect->site_object.chases ||
      !is_most(level->capacity, level->misses) ||
      refetches_per_line(inquiry, suspect->object, depth) <= FEWEST_REFETCHES)
    return false;
  uint64_t accessed = 0, fetched = 0;
  FOR_EACH_SUSPECT (other, inquiry) {
    if (other->object != suspect->object ||
        !are_neighbours(inquiry->profile, &other->site_object, &suspect->site_object))
      continue;
    accessed += other->site_object.costs.of[COST_BYTES_READ] +
                other->site_object.costs.of[COST_BYTES_WRITTEN];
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
  int conflicts_at = conflict_depth(inquiry, suspect);
  if (conflicts_at == 0)
    return SET_CONFLICT;
  bool walks_across = walks_across_lines(suspect);
  if (walks_across && !swap_moves_problem(inquiry, suspect))
    return LOOP_ORDER;
  if (walks_across)
    return conflicts_at > 0 ? SET_CONFLICT : DISTANT_REUSE;
  if (tlb_cycles(suspect) > cache_cycles(inquiry, suspect))
    return ranges_over_many_pages(inquiry, suspect) ? TLB_REACH : HEALTHY;
  if (waits_for_each_link(suspect))
    return POINTER_CHASING;
  uint64_t lines = struct_size(inquiry, suspect) / max_u64(inquiry->levels[0].cache.line, 1);
  if (conflicts_at > 0 && (!lines || lines > LARGEST_RECORD_LINES))
    return SET_CONFLICT;
  if (has_cold_fields(inquiry, suspect))
    return COLD_FIELDS;
  if (conflicts_at > 0)
    return SET_CONFLICT;
  if (is_reused_too_late(inquiry, suspect))
    return DISTANT_REUSE;
  bool misses_all_tlbs =
      is_most(suspect->site_object.costs.of[COST_TLB2_MISSES], suspect->levels[0].misses);
  return misses_all_tlbs ? TLB_REACH : HEALTHY;
}

static uint64_t avoidable_cycles(const struct inquiry *inquiry, const struct suspect *suspect) {
  switch (suspect->kind) {
  case HEALTHY:
    return 0;
  case TLB_REACH:
    return tlb_cycles(suspect);
  case SET_CONFLICT:
    return warm_cycles_from(inquiry, suspect, conflict_depth(inquiry, suspect));
  default:
    return warm_cycles_from(inquiry, suspect, 0) + tlb_cycles(suspect);
  }
}

static uint64_t whole_cost(const struct inquiry *inquiry, const struct suspect *suspect) {
  if (suspect->shared)
    return profile_shared(inquiry->profile, suspect->shared)->transfers * TRANSFER_CYCLES;
  return (cache_cycles(inquiry, suspect) + tlb_cycles(suspect)) / overlap_of(inquiry, suspect);
}

void judge_suspects(struct inquiry *inquiry) {
  inquiry->run_cost = inquiry->totals.of[COST_IR] / INSTRUCTIONS_PER_CYCLE;
  FOR_EACH_SUSPECT (suspect, inquiry)
    inquiry->run_cost += whole_cost(inquiry, suspect);
  FOR_EACH_SUSPECT (suspect, inquiry) {
    uint64_t cost = whole_cost(inquiry, suspect);
    if (cost <= inquiry->run_cost / NEGLIGIBLE_DIVISOR)
      continue;
    suspect->kind = suspect->shared ? FALSE_SHARING : diagnose(inquiry, suspect);
    suspect->cost =
        suspect->shared ? cost : avoidable_cycles(inquiry, suspect) / overlap_of(inquiry, suspect);
  }
}
