#include "runtime/analyses/causes/causes.h"

#include "runtime/data/objects.h"
#include "runtime/events/analysis.h"

static uint64_t all_misses(const struct level_totals *totals) {
  return totals->misses[CAUSE_COLD] + totals->misses[CAUSE_CAPACITY] +
         totals->misses[CAUSE_CONFLICT];
}

static void collect_miss_source(struct collector *collector, const struct miss_source *miss_source,
                                const enum level *levels, int depths) {
  struct profile *profile = collector_profile(collector);
  const struct miss_totals *totals = &miss_source->totals;
  if (!all_misses(&totals->levels[0]))
    return;
  row_id place = collect_site(collector, miss_source->site_object.site);
  row_id object = collect_object(collector, miss_source->site_object.object);
  profile_add_miss_step(profile, (struct miss_step_row){.place = place,
                                                        .object = object,
                                                        .stride = miss_source->stride,
                                                        .misses = all_misses(&totals->levels[0]),
                                                        .strided = totals->strided,
                                                        .regular = totals->regular,
                                                        .aligned = totals->aligned});
  for (int depth = 0; depth < depths && all_misses(&totals->levels[depth]); depth++) {
    const struct level_totals *level = &totals->levels[depth];
    uint32_t line = settings.caches[levels[depth]].line;
    uint64_t used = (level->units_used + level->units_in_use)
                    << unit_shift_for((unsigned)__builtin_ctz(line));
    profile_add_cause(
        profile, (struct cause_row){.place = place,
                                    .object = object,
                                    .level = profile_intern(profile, level_name(levels[depth])),
                                    .cold = level->misses[CAUSE_COLD],
                                    .capacity = level->misses[CAUSE_CAPACITY],
                                    .conflict = level->misses[CAUSE_CONFLICT],
                                    .bytes_fetched = level->fetches * line,
                                    .bytes_used = used});
  }
}

static void collect_eviction(struct collector *collector, const struct map_entry *entry,
                             const enum level *levels) {
  struct profile *profile = collector_profile(collector);
  const struct site_object *victim = (const struct site_object *)entry->key.first;
  uint64_t tag = entry->key.second;
  const struct site_object *evictor = (const struct site_object *)(tag & ~(uint64_t)TAG_MASK);
  enum level level = levels[(tag & TAG_MASK) >> TAG_DEPTH_SHIFT];
  struct eviction_row row = {.place = collect_site(collector, victim->site),
                             .object = collect_object(collector, victim->object),
                             .level = profile_intern(profile, level_name(level)),
                             .capacity = tag & TAG_CONFLICT ? 0 : entry->number,
                             .conflict = tag & TAG_CONFLICT ? entry->number : 0};
  if (evictor && evictor->site) {
    row.by_place = collect_site(collector, evictor->site);
    row.by_object = collect_object(collector, evictor->object);
  }
  profile_add_eviction(profile, row);
}

static row_id collect_loop_node(struct collector *collector, const struct node *node) {
  return node ? collect_loop(collector, node->frame->function, node->loop) : 0;
}

static void collect_refetches(struct collector *collector, const struct map_entry *entry,
                              uint32_t line) {
  const struct site_object *site_object = (const struct site_object *)entry->key.first;
  const struct refetches *refetches = entry->pointer;
  if (!refetches || !refetches->misses)
    return;
  profile_add_refetch(collector_profile(collector),
                      (struct refetch_row){.place = collect_site(collector, site_object->site),
                                           .object = collect_object(collector, site_object->object),
                                           .loop = collect_loop_node(collector, refetches->loop),
                                           .carrier = collect_loop_node(
                                               collector, (const struct node *)entry->key.second),
                                           .misses = refetches->misses,
                                           .stepping = refetches->stepping,
                                           .bytes_between = refetches->fetches_between * line});
}

void collect_miss_records(struct collector *collector, const struct miss_records *records,
                          const enum level *levels, int depths) {
  for (const struct site_object *site_object = records->miss_sources.newest; site_object;
       site_object = site_object->next)
    collect_miss_source(collector, (const struct miss_source *)site_object, levels, depths);
  for (struct map_entry *entry = NULL; (entry = map_next(&records->evictions, entry));)
    collect_eviction(collector, entry, levels);
  for (struct map_entry *entry = NULL; (entry = map_next(&records->refetches, entry));)
    collect_refetches(collector, entry, settings.caches[levels[0]].line);
}
