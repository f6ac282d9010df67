/* Turns miss records into the tables causes, miss_steps, evictions and refetches. */
#include "runtime/data/objects.h"
#include "runtime/misses/records.h"

struct writer {
  struct collector *collector;
  struct profile *profile;
  const struct data_depths *depths;
  totals_estimator *estimate;
  struct map evicted; /* of a sample: from a miss source and a depth to the sum of its evictions */
};

static const struct miss_totals *totals_of(const struct writer *writer,
                                           const struct miss_source *source) {
  return writer->estimate ? writer->estimate(source) : &source->totals;
}

static string_id level_at(const struct writer *writer, int depth) {
  return profile_intern(writer->profile, level_name(writer->depths->levels[depth]));
}

static uint32_t line_size_at(const struct writer *writer, int depth) {
  return settings.caches[writer->depths->levels[depth]].line;
}

static void collect_miss_source(const struct writer *writer, const struct miss_source *source) {
  const struct miss_totals *totals = totals_of(writer, source);
  if (!all_misses(&totals->levels[0]))
    return;
  row_id place = collect_site(writer->collector, source->site_object.site);
  row_id object = collect_object(writer->collector, source->site_object.object);
  profile_add_miss_step(writer->profile,
                        (struct miss_step_row){.place = place,
                                               .object = object,
                                               .stride = source->stride,
                                               .misses = all_misses(&totals->levels[0]),
                                               .strided = totals->steps.strided,
                                               .regular = totals->steps.regular,
                                               .aligned = totals->steps.aligned});
  for (int depth = 0; depth < writer->depths->count && all_misses(&totals->levels[depth]);
       depth++) {
    const struct level_totals *level = &totals->levels[depth];
    uint32_t line = line_size_at(writer, depth);
    uint64_t used = (level->units_used + level->units_in_use)
                    << unit_shift_for((unsigned)__builtin_ctz(line));
    profile_add_cause(writer->profile, (struct cause_row){.place = place,
                                                          .object = object,
                                                          .level = level_at(writer, depth),
                                                          .cold = level->misses[CAUSE_COLD],
                                                          .capacity = level->misses[CAUSE_CAPACITY],
                                                          .conflict = level->misses[CAUSE_CONFLICT],
                                                          .bytes_fetched = level->fetches * line,
                                                          .bytes_used = used,
                                                          .samples = level->samples});
  }
}

static int depth_in(const struct map_entry *eviction) {
  return (int)((eviction->key.second & TAG_MASK) >> TAG_DEPTH_SHIFT);
}

static struct map_entry *sum_of(struct writer *writer, const struct map_entry *eviction) {
  struct map_entry *sum = map_insert(
      &writer->evicted, (struct map_key){eviction->key.first, (uint64_t)depth_in(eviction)});
  writer->profile->truncated |= !sum;
  return sum;
}

static void collect_eviction(struct writer *writer, const struct map_entry *entry) {
  const struct miss_source *victim = (const struct miss_source *)entry->key.first;
  uint64_t tag = entry->key.second;
  const struct site_object *evictor = (const struct site_object *)(tag & ~(uint64_t)TAG_MASK);
  struct eviction_row row = {.place = collect_site(writer->collector, victim->site_object.site),
                             .object =
                                 collect_object(writer->collector, victim->site_object.object),
                             .level = level_at(writer, depth_in(entry)),
                             .capacity = tag & TAG_CONFLICT ? 0 : entry->number,
                             .conflict = tag & TAG_CONFLICT ? entry->number : 0};
  const struct map_entry *sum = writer->estimate ? sum_of(writer, entry) : NULL;
  if (sum) {
    const uint64_t *misses = totals_of(writer, victim)->levels[depth_in(entry)].misses;
    row.capacity = scale_u64(misses[CAUSE_CAPACITY], entry->number, sum->number);
    row.conflict = scale_u64(misses[CAUSE_CONFLICT], entry->number, sum->number);
  }
  if (evictor && evictor->site) {
    row.by_place = collect_site(writer->collector, evictor->site);
    row.by_object = collect_object(writer->collector, evictor->object);
  }
  if (row.capacity || row.conflict)
    profile_add_eviction(writer->profile, row);
}

static row_id collect_loop_node(struct collector *collector, const struct node *node) {
  return node ? collect_loop(collector, node->frame->function, node->loop) : 0;
}

static void collect_refetches(const struct writer *writer, const struct map_entry *entry) {
  const struct miss_source *source = (const struct miss_source *)entry->key.first;
  const struct refetches *refetches = entry->pointer;
  if (!refetches || !refetches->misses)
    return;
  uint64_t reported = all_misses(&totals_of(writer, source)->levels[0]);
  uint64_t seen = all_misses(&source->totals.levels[0]);
  profile_add_refetch(
      writer->profile,
      (struct refetch_row){
          .place = collect_site(writer->collector, source->site_object.site),
          .object = collect_object(writer->collector, source->site_object.object),
          .loop = collect_loop_node(writer->collector, refetches->loop),
          .carrier = collect_loop_node(writer->collector, (const struct node *)entry->key.second),
          .misses = scale_u64(refetches->misses, reported, seen),
          .stepping = scale_u64(refetches->stepping, reported, seen),
          .bytes_between =
              scale_u64(refetches->fetches_between, reported, seen) * line_size_at(writer, 0)});
}

void collect_miss_records(struct collector *collector, const struct miss_records *records,
                          const struct data_depths *depths, totals_estimator *estimate) {
  struct writer writer = {collector, collector_profile(collector), depths, estimate, {0}};
  for (const struct site_object *each = records->miss_sources.newest; each; each = each->next)
    collect_miss_source(&writer, (const struct miss_source *)each);
  for (struct map_entry *entry = NULL;
       estimate && (entry = map_next(&records->evictions, entry));) {
    struct map_entry *sum = sum_of(&writer, entry);
    if (sum)
      sum->number += entry->number;
  }
  for (struct map_entry *entry = NULL; (entry = map_next(&records->evictions, entry));)
    collect_eviction(&writer, entry);
  for (struct map_entry *entry = NULL; (entry = map_next(&records->refetches, entry));)
    collect_refetches(&writer, entry);
  map_release(&writer.evicted);
}
