#include "report/findings/suspects.h"

#include <string.h>

static void find_levels(struct inquiry *inquiry) {
  const struct profile *profile = inquiry->profile;
  for (const struct data_level *level = data_levels; level < data_levels + DATA_LEVELS; level++) {
    struct cache_row key = {.level = profile_find_string(profile, level->name)};
    const struct cache_row *cache = profile_cache(profile, profile_find_cache(profile, key));
    if (cache->line && cache->ways && cache->size / cache->line >= cache->ways)
      inquiry->levels[inquiry->depths++] = (struct known_level){level, *cache};
  }
}

static struct suspect *find(const struct map *index, row_id place, row_id object) {
  const struct map_entry *entry = map_find(index, (struct map_key){place, object});
  return entry ? entry->pointer : NULL;
}

static bool add_site_objects(struct inquiry *inquiry, struct map *index) {
  const struct profile *profile = inquiry->profile;
  for (row_id id = 1; id <= profile_site_object_count(profile); id++) {
    const struct site_object_row *site_object = profile_site_object(profile, id);
    struct map_entry *entry =
        map_insert(index, (struct map_key){site_object->place, site_object->object});
    if (!entry)
      return false;
    if (!entry->pointer)
      entry->pointer = &inquiry->suspects[inquiry->count++];
    struct suspect *suspect = entry->pointer;
    struct costs sum = suspect->site_object.costs;
    if (accesses_in(&site_object->costs) >= accesses_in(&sum))
      suspect->site_object = *site_object;
    costs_add(&sum, &site_object->costs);
    suspect->site_object.costs = sum;
    suspect->place = site_object->place;
    suspect->object = site_object->object;
    for (int depth = 0; depth < inquiry->depths; depth++)
      suspect->levels[depth].misses = misses_in(inquiry, &sum, depth);
  }
  return true;
}

static void add_causes(const struct inquiry *inquiry, struct suspect *suspect) {
  for (int depth = 0; depth < inquiry->depths; depth++) {
    struct cause_row key = {.place = suspect->place,
                            .object = suspect->object,
                            .level = inquiry->levels[depth].cache.level};
    const struct cause_row *row =
        profile_cause(inquiry->profile, profile_find_cause(inquiry->profile, key));
    suspect->levels[depth] = (struct level_evidence){suspect->levels[depth].misses,
                                                     row->cold,
                                                     row->capacity,
                                                     row->conflict,
                                                     row->bytes_fetched,
                                                     row->bytes_used,
                                                     row->samples};
  }
}

static void add_steps_and_refetches(const struct profile *profile, const struct map *index) {
  for (row_id id = 1; id <= profile_miss_step_count(profile); id++) {
    const struct miss_step_row *step = profile_miss_step(profile, id);
    struct suspect *suspect = find(index, step->place, step->object);
    if (!suspect)
      continue;
    if (!(step->stride || step->strided || step->regular || step->aligned))
      suspect->stepless += step->misses;
    suspect->regular += step->regular;
    suspect->aligned += step->aligned;
    if (step->strided > suspect->step.strided)
      suspect->step = *step;
  }
  for (row_id id = 1; id <= profile_refetch_count(profile); id++) {
    const struct refetch_row *refetch = profile_refetch(profile, id);
    struct suspect *suspect = find(index, refetch->place, refetch->object);
    if (suspect && refetch->misses > suspect->refetch.misses)
      suspect->refetch = *refetch;
    if (suspect && refetch->stepping > suspect->across.stepping)
      suspect->across = *refetch;
  }
}

/* Copies of an access, as in an unrolled loop, step alike. */
static void extend_steps(struct suspect *suspect) {
  uint64_t misses = suspect->levels[0].misses, seen = misses - min_u64(suspect->stepless, misses);
  if (!seen)
    return;
  suspect->regular = scale_u64(suspect->regular, misses, seen);
  suspect->aligned = scale_u64(suspect->aligned, misses, seen);
  suspect->step.strided = scale_u64(suspect->step.strided, misses, seen);
}

static void add_false_sharing(struct inquiry *inquiry) {
  const struct profile *profile = inquiry->profile;
  for (row_id id = 1; id <= profile_shared_count(profile); id++) {
    const struct shared_row *row = profile_shared(profile, id);
    if (strcmp(profile_string(profile, row->kind), "false") == 0)
      inquiry->suspects[inquiry->count++] =
          (struct suspect){.place = row->place, .object = row->object, .shared = id};
  }
}

bool gather_suspects(struct inquiry *inquiry, struct profile *profile) {
  *inquiry = (struct inquiry){.profile = profile, .totals = profile_totals(profile)};
  find_levels(inquiry);
  inquiry->suspects =
      vector_extend(&inquiry->storage, sizeof(struct suspect),
                    profile_site_object_count(profile) + profile_shared_count(profile) +
                        profile_object_count(profile));
  struct map index = {0};
  bool has_memory = inquiry->suspects && add_site_objects(inquiry, &index);
  if (has_memory) {
    FOR_EACH_SUSPECT (suspect, inquiry)
      add_causes(inquiry, suspect);
    add_steps_and_refetches(profile, &index);
    FOR_EACH_SUSPECT (suspect, inquiry)
      extend_steps(suspect);
    add_false_sharing(inquiry);
  }
  map_release(&index);
  return has_memory;
}

void inquiry_release(struct inquiry *inquiry) {
  vector_release(&inquiry->storage);
  arena_release(&inquiry->arena);
}

uint64_t steady_stride(const struct suspect *suspect) {
  uint64_t stride = (uint64_t)suspect->step.stride;
  if (suspect->step.strided <= suspect->levels[0].misses / 2)
    return 0;
  return suspect->step.stride < 0 ? -stride : stride;
}

bool are_neighbours(const struct profile *profile, const struct site_object_row *a,
                    const struct site_object_row *b) {
  return a->loop == b->loop && (a->loop || profile_place(profile, a->place)->function ==
                                               profile_place(profile, b->place)->function);
}

struct costs costs_within(const struct profile *profile, row_id loop) {
  struct costs sum = {0};
  for (row_id id = 1; id <= profile_node_count(profile); id++) {
    row_id around = id;
    while (around && profile_node(profile, around)->loop != loop)
      around = profile_node(profile, around)->parent;
    if (around)
      costs_add(&sum, &profile_node(profile, id)->self);
  }
  return sum;
}
