#include "runtime/misses/records.h"

#include <stdlib.h>

enum { NEAR_LINES = 4, ALIGNED_LINES = 4 };

struct data_depths data_depths_of(const struct geometry caches[LEVEL_COUNT]) {
  struct data_depths depths = {0};
  for (enum level level = LEVEL_D1; level < LEVEL_COUNT; level++) {
    if (!caches[level].size)
      continue;
    depths.levels[depths.count++] = level;
    depths.private_count += level != LEVEL_LL;
  }
  return depths;
}

void note_step(struct miss_source *source, uint64_t address, unsigned line_shift, uint64_t weight) {
  struct step_totals *totals = &source->totals.steps;
  int64_t step = (int64_t)(address - source->last_address);
  int64_t lines = (int64_t)((address >> line_shift) - (source->last_address >> line_shift));
  totals->regular += step == source->last_step || llabs(lines) <= NEAR_LINES ? weight : 0;
  totals->aligned += lines % ALIGNED_LINES == 0 ? weight : 0;
  source->last_address = address;
  source->last_step = step;
  /* Boyer and Moore's vote finds the stride of the majority, if there is one. */
  if (step != source->stride && source->votes < (int64_t)weight) {
    source->stride = step;
    source->votes = -source->votes;
    totals->strided = 0;
  }
  source->votes += step == source->stride ? (int64_t)weight : -(int64_t)weight;
  totals->strided += step == source->stride ? weight : 0;
}

bool note_eviction(struct miss_records *records, const struct miss_source *source,
                   const struct miss_source *evictor, int depth, enum cause cause,
                   uint64_t weight) {
  uint64_t tag = (uintptr_t)evictor | (unsigned)depth << TAG_DEPTH_SHIFT |
                 (cause == CAUSE_CONFLICT ? TAG_CONFLICT : 0);
  struct map_entry *entry =
      map_insert(&records->evictions, (struct map_key){(uintptr_t)source, tag});
  if (entry)
    entry->number += weight;
  return entry;
}

bool note_refetch(struct miss_records *records, struct miss_source *source, struct refetch refetch,
                  uint64_t weight) {
  struct map_key key = {(uintptr_t)source, (uintptr_t)refetch.carrier};
  struct map_entry *entry = map_insert(&records->refetches, key);
  if (entry && !entry->pointer)
    entry->pointer = arena_allocate(&records->miss_sources.arena, sizeof(struct refetches));
  struct refetches *refetches = entry ? entry->pointer : NULL;
  if (!refetches)
    return false;
  int64_t move =
      refetch.line->fetcher == source ? (int64_t)(refetch.offset - refetch.line->offset) : 0;
  refetches->loop = refetch.loop;
  refetches->misses += weight;
  refetches->stepping += move && move == source->last_move ? weight : 0;
  refetches->fetches_between += refetch.fetches_between * weight;
  source->last_move = move;
  return true;
}

void miss_records_reset(struct miss_records *records) {
  for (struct site_object *each = records->miss_sources.newest; each; each = each->next)
    ((struct miss_source *)each)->totals = (struct miss_totals){0};
  map_release(&records->evictions);
  for (struct map_entry *entry = NULL; (entry = map_next(&records->refetches, entry));)
    if (entry->pointer)
      *(struct refetches *)entry->pointer = (struct refetches){0};
}
