#include "report/cost_model.h"

#include <stdlib.h>
#include <string.h>

uint64_t cache_cycles(const struct profile *profile, const struct costs *costs) {
  int depths = data_depth_count(profile), depth = 0;
  uint64_t cycles = 0;
  for (const struct data_level *level = data_levels; level < data_levels + DATA_LEVELS; level++)
    if (profile_measures(profile, level->load_misses))
      cycles += (costs->of[level->load_misses] + costs->of[level->store_misses]) *
                miss_cycles(depth++, depths);
  return cycles;
}

uint64_t tlb_cycles(const struct costs *costs) {
  return costs->of[COST_TLB1_MISSES] * TLB1_CYCLES + costs->of[COST_TLB2_MISSES] * TLB2_CYCLES;
}

bool is_prefetched(const struct miss_pattern *pattern) {
  return pattern->regular > pattern->misses / 2 && pattern->stride <= LONGEST_PREFETCHED_STRIDE;
}

uint64_t overlap_of(const struct miss_pattern *pattern) {
  /* What is prefetched into a crowded set is evicted before its use. */
  if (is_prefetched(pattern) && pattern->conflicts <= pattern->misses / 2)
    return PREFETCHED_OVERLAP;
  return pattern->chases ? DEPENDENT_OVERLAP : INDEPENDENT_OVERLAP;
}

static struct miss_pattern *pattern_of(struct map *patterns, struct arena *arena, row_id place,
                                       row_id object) {
  struct map_entry *entry = map_insert(patterns, (struct map_key){place, object});
  if (entry && !entry->pointer)
    entry->pointer = arena_allocate(arena, sizeof(struct miss_pattern));
  return entry && entry->pointer ? entry->pointer : profile_blank_row();
}

static void find_patterns(const struct profile *profile, struct map *patterns,
                          struct arena *arena) {
  string_id first_level = profile_find_string(profile, data_levels[0].name);
  for (row_id id = 1; id <= profile_cause_count(profile); id++) {
    const struct cause_row *row = profile_cause(profile, id);
    if (row->level != first_level)
      continue;
    struct miss_pattern *pattern = pattern_of(patterns, arena, row->place, row->object);
    pattern->misses = row->cold + row->capacity + row->conflict;
    pattern->conflicts = row->conflict;
  }
  for (row_id id = 1; id <= profile_miss_step_count(profile); id++) {
    const struct miss_step_row *row = profile_miss_step(profile, id);
    struct miss_pattern *pattern = pattern_of(patterns, arena, row->place, row->object);
    pattern->regular += row->regular;
    if (row->strided > pattern->misses / 2)
      pattern->stride = (uint64_t)labs(row->stride);
  }
}

struct run_cycles estimate_cycles(const struct profile *profile) {
  struct map patterns = {0};
  struct arena arena = {0};
  find_patterns(profile, &patterns, &arena);
  struct costs totals = profile_totals(profile);
  uint64_t unexplained = cache_cycles(profile, &totals) + tlb_cycles(&totals), memory = 0;
  for (row_id id = 1; id <= profile_site_object_count(profile); id++) {
    const struct site_object_row *row = profile_site_object(profile, id);
    struct miss_pattern pattern = *pattern_of(&patterns, &arena, row->place, row->object);
    pattern.chases = row->chases;
    uint64_t cycles = cache_cycles(profile, &row->costs) + tlb_cycles(&row->costs);
    unexplained -= min_u64(unexplained, cycles);
    memory += cycles / overlap_of(&pattern);
  }
  memory += unexplained / INDEPENDENT_OVERLAP + totals.of[COST_SPLITS] * SPLIT_CYCLES;
  for (row_id id = 1; id <= profile_shared_count(profile); id++) {
    const struct shared_row *row = profile_shared(profile, id);
    if (strcmp(profile_string(profile, row->kind), "false") == 0)
      memory += row->transfers * TRANSFER_CYCLES;
  }
  map_release(&patterns);
  arena_release(&arena);
  return (struct run_cycles){memory, memory + totals.of[COST_IR] / INSTRUCTIONS_PER_CYCLE};
}

struct unseen_share estimate_unseen(const struct profile *profile) {
  uint64_t cycles = 0;
  for (row_id id = 1; id <= profile_unseen_time_count(profile); id++)
    cycles += profile_unseen_time(profile, id)->cycles;
  uint64_t all = max_u64(cycles + estimate_cycles(profile).total, 1);
  return (struct unseen_share){cycles, all, (unsigned)((cycles * 100 + all / 2) / all)};
}
