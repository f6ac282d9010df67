#include "report/nests/hardware.h"

#include "report/cost_model.h"
#include "simulator/packed.h"

#include <string.h>

_Static_assert((int)DATA_LEVELS == (int)DEPTH_COUNT, "a stage is a depth");

uint64_t misses_at(const struct costs *costs, int stage) {
  if (stage >= DATA_LEVELS)
    return costs->of[stage == DATA_LEVELS ? COST_TLB1_MISSES : COST_TLB2_MISSES];
  return costs->of[data_levels[stage].load_misses] + costs->of[data_levels[stage].store_misses];
}

/* A level that the profile lacks, or describes wrongly, has no size. */
static struct geometry geometry_of(const struct profile *profile, const char *level) {
  struct cache_row key = {.level = profile_find_string(profile, level)};
  const struct cache_row *row = profile_cache(profile, profile_find_cache(profile, key));
  struct text setting = {0};
  text_format(&setting, "%lu,%lu,%lu,%s", row->size, row->ways, row->line,
              profile_string(profile, row->policy));
  struct geometry geometry = {0};
  if (geometry_parse(slice_of(text_string(&setting)), &geometry))
    geometry.size = 0;
  geometry.write_allocate = row->write_allocate;
  text_release(&setting);
  return geometry;
}

static bool start_caches(struct hardware *hardware, const struct profile *profile) {
  struct geometry geometries[DATA_LEVELS];
  int depths = 0;
  for (int stage = 0; stage < DATA_LEVELS; stage++) {
    geometries[stage] = geometry_of(profile, data_levels[stage].name);
    depths += geometries[stage].size != 0;
  }
  hardware->stores_fetch = geometries[0].write_allocate;
  struct cache_level *next = NULL;
  for (int stage = DATA_LEVELS, depth = depths; stage--;) {
    struct cache_level *level = &hardware->levels[stage];
    if (!geometries[stage].size)
      continue;
    if (!storage_start(&level->storage, &geometries[stage], false))
      return false;
    level->depth = (enum depth)stage;
    level->next = next;
    level->kernel = lru_best_kernel();
    hardware->capacity[stage] = geometries[stage].size;
    hardware->cycles[stage] = miss_cycles(--depth, depths);
    next = level;
  }
  hardware->line_shift = hardware->levels->storage.shape.line_shift;
  return next == hardware->levels;
}

static bool start_tlbs(struct hardware *hardware, const struct profile *profile) {
  struct tlb_shape shape = {0};
  if (tlb_parse(slice_of(profile_get_fact(profile, "tlb")), &shape))
    return true; /* the run had none */
  for (size_t level = 0; level < TLB_LEVELS && shape.levels[level].entries; level++) {
    hardware->capacity[DATA_LEVELS + level] = shape.levels[level].entries * shape.page;
    hardware->cycles[DATA_LEVELS + level] = level ? TLB2_CYCLES : TLB1_CYCLES;
  }
  return tlb_start(&hardware->tlb, &shape);
}

bool hardware_start(struct hardware *hardware, const struct profile *profile) {
  return start_caches(hardware, profile) && start_tlbs(hardware, profile);
}

void hardware_release(struct hardware *hardware) {
  for (int stage = 0; stage < DATA_LEVELS; stage++)
    storage_release(&hardware->levels[stage].storage);
  tlb_release(&hardware->tlb);
}

void hardware_empty(struct hardware *hardware) {
  for (struct cache_level *level = hardware->levels; level < hardware->levels + DATA_LEVELS;
       level++) {
    if (!level->storage.sets)
      continue;
    memset(level->storage.sets, 0, level->storage.shape.sets * level->storage.shape.set_size);
    memset(level->regions, 0, sizeof level->regions);
    level->is_packed = 1U << hardware->line_shift <= USUAL_LINE && packed_suits(level);
  }
  for (struct tlb_level *level = hardware->tlb.levels;
       level < hardware->tlb.levels + TLB_LEVELS && level->tags; level++)
    memset(level->tags, 0, (size_t)level->sets * level->ways * sizeof *level->tags);
  hardware->lines_seen = 0;
  memset(hardware->seen, 0, sizeof hardware->seen);
}

void hardware_flush(struct hardware *hardware) {
  level_run(hardware->levels, hardware->queue, hardware->queued, false);
  hardware->queued = 0;
}
