/* Notes the object of every access, and counts accesses and misses by object and field.
 *
 * A byte belongs to the global, block or stack variable that last began its life there. Freeing a
 * block disowns its bytes; a stack variable keeps them until another takes its place. */
#include "runtime/data/objects.h"
#include "runtime/analyses/objects/globals.h"
#include "runtime/analyses/objects/names.h"
#include "runtime/analyses/objects/objects.h"
#include "runtime/data/site_objects.h"
#include "runtime/events/analysis.h"
#include "runtime/model/thread.h"

extern struct analysis objects_analysis;

/* An owner is an object's number, and above that the size of a heap block, which free omits. */
enum { GRANULE = 16, OWNER_SIZE_SHIFT = 32, MOST_GRANULES = INT32_MAX };
static struct ranges owners;

struct counts {
  struct site_object site_object;
  struct totals {
    uint64_t accesses, bytes, misses[MISS_LEVEL_COUNT];
  } totals;
};

struct objects_site {
  struct site_object *latest;
  /* What the site allocates, or its name for data that has no owner. */
  uint32_t object;
  bool is_named;
  uint64_t blocks, largest;
};

static uint32_t object_named(const struct frame_site *site,
                             uint32_t (*name)(const struct frame_site *)) {
  struct objects_site *state = site_state(site, &objects_analysis);
  if (!state->is_named) {
    state->object = name(site);
    state->is_named = true;
  }
  return state->object;
}

static bool begin_life(const struct event *event) {
  bool is_heap = event->kind != EVENT_STACK_ALLOCATE;
  uint64_t owner = object_named(event->site, is_heap ? name_allocation : name_stack_variable);
  struct objects_site *state = site_state(event->site, &objects_analysis);
  state->blocks++;
  state->largest = max_u64(state->largest, event->extent);
  uint64_t size = event->extent;
  /* No allocator puts another block in the rest of such a granule, so it need not be split. */
  if (is_heap && event->address % GRANULE == 0 && size > GRANULE / 2)
    size = align_up(size, GRANULE);
  if (is_heap)
    owner |= min_u64(size / GRANULE, MOST_GRANULES) << OWNER_SIZE_SHIFT;
  return ranges_set(&owners, event->address, size, owner);
}

static bool end_life(const struct event *event) {
  uint64_t known = (ranges_get(&owners, event->address) >> OWNER_SIZE_SHIFT) * GRANULE;
  return ranges_set(&owners, event->address, event->extent ? event->extent : known, NO_OBJECT);
}

void objects_name(uint64_t address, uint64_t size, const char *name) {
  bool has_memory = globals_update(&owners);
  uint64_t block_size = ranges_get(&owners, address) >> OWNER_SIZE_SHIFT;
  uint64_t owner = block_size << OWNER_SIZE_SHIFT | name_as_asked(name, size);
  if (!has_memory || !ranges_set(&owners, address, size, owner))
    note_loss("Memory ran out, so some objects were not named.", 1);
}

static struct counts *counts_of(struct site_objects *site_objects, const struct event *access) {
  struct objects_site *state = site_state(access->site, &objects_analysis);
  return site_object_of(site_objects, &state->latest, access, sizeof(struct counts));
}

static bool consume(struct thread *thread, struct batch *batch) {
  struct site_objects *site_objects = thread_state(thread, &objects_analysis);
  if (!globals_update(&owners))
    return false;
  uint64_t weight = batch->counted;
  for (struct event *event = batch->events, *end = event + batch->count; event < end; event++) {
    if (event_is_access(event)) {
      uint32_t object = (uint32_t)ranges_get(&owners, event->address);
      event->object = object ? object : object_named(event->site, name_by_access);
      struct counts *counts = counts_of(site_objects, event);
      if (!counts)
        return false;
      counts->totals.accesses += weight;
      counts->totals.bytes += weight * event->size;
    } else if (event->kind <= EVENT_FREE &&
               !(event->kind == EVENT_FREE ? end_life(event) : begin_life(event))) {
      return false;
    }
  }
  return true;
}

static bool count_misses(struct thread *thread, struct batch *batch) {
  struct site_objects *site_objects = thread_state(thread, &objects_analysis);
  for (size_t index = 0; batch->counted && index < batch->access_count; index++) {
    const struct event *event = batch->accesses[index];
    if (!event_missed_anything(event))
      continue;
    struct counts *counts = counts_of(site_objects, event);
    if (!counts)
      return false;
    for (enum miss_level level = 0; level < MISS_LEVEL_COUNT; level++)
      counts->totals.misses[level] += event_missed(event, level);
  }
  return true;
}

static void reset_thread(struct thread *thread) {
  const struct site_objects *site_objects = thread_state(thread, &objects_analysis);
  for (struct site_object *site_object = site_objects->newest; site_object;
       site_object = site_object->next)
    ((struct counts *)site_object)->totals = (struct totals){0};
}

static struct costs costs_of(const struct counts *counts) {
  static const enum cost miss_costs[2][MISS_LEVEL_COUNT] = {
      {COST_D1MR, COST_D2MR, COST_DLMR, COST_TLB1_MISSES, COST_TLB2_MISSES},
      {COST_D1MW, COST_D2MW, COST_DLMW, COST_TLB1_MISSES, COST_TLB2_MISSES}};
  bool is_store = counts->site_object.site->info->kind == MPROF_SITE_STORE;
  struct costs costs = {0};
  costs.of[is_store ? COST_DW : COST_DR] = counts->totals.accesses;
  costs.of[is_store ? COST_BYTES_WRITTEN : COST_BYTES_READ] = counts->totals.bytes;
  for (enum miss_level level = 0; level < MISS_LEVEL_COUNT; level++)
    costs.of[miss_costs[is_store][level]] = counts->totals.misses[level];
  return costs;
}

static struct field_row describe_field(struct profile *profile, const struct function *function,
                                       const struct mprof_field *field, row_id object) {
  return (struct field_row){.object = object,
                            .type = profile_intern(profile, function_string(function, field->type)),
                            .name = profile_intern(profile, function_string(function, field->name)),
                            .offset = field->offset,
                            .size = field->size,
                            .type_size = field->type_size};
}

/* Adds the struct's other fields too. */
static row_id collect_field(struct profile *profile, const struct frame_site *site, row_id object,
                            const struct costs *costs) {
  if (site->info->field == MPROF_NONE)
    return 0;
  const struct function *function = site->frame->function;
  const struct mprof_field *used = &function->fields[site->info->field];
  struct field_row row = describe_field(profile, function, used, object);
  if (!profile_find_field(profile, row))
    for (uint32_t index = 0; index < function->field_count; index++) {
      const struct mprof_field *field = &function->fields[index];
      if (field->type == used->type && field->type_size == used->type_size)
        profile_add_field(profile, describe_field(profile, function, field, object));
    }
  row.costs = *costs;
  return profile_add_field(profile, row);
}

static void collect_site_object(struct collector *collector, const struct counts *counts) {
  struct profile *profile = collector_profile(collector);
  const struct frame_site *site = counts->site_object.site;
  const struct function *function = site->frame->function;
  struct site_object_row row = {
      .place = collect_site(collector, site),
      .object = collect_object(collector, counts->site_object.object),
      .loop = collect_loop(collector, function, site_loop(site)),
      .chases = (site->info->flags & MPROF_SITE_CHASES) != 0,
      .variable = profile_intern(profile, function_string(function, site->info->variable)),
      .costs = costs_of(counts)};
  if (!row.object)
    return;
  row.field = collect_field(profile, site, row.object, &row.costs);
  costs_add(&profile_object(profile, row.object)->costs, &row.costs);
  profile_add_site_object(profile, row);
}

static void collect_blocks(struct collector *collector, const struct objects_site *site) {
  row_id id = collect_object(collector, site->object);
  struct object_row *object = profile_object(collector_profile(collector), id);
  object->size = max_u64(object->size, site->largest);
  object->blocks += site->blocks;
}

static void collect(struct collector *collector) {
  for (const struct thread *thread = threads_first(); thread; thread = thread->next) {
    const struct site_objects *site_objects = thread_state(thread, &objects_analysis);
    for (const struct site_object *site_object = site_objects->newest; site_object;
         site_object = site_object->next)
      if (((const struct counts *)site_object)->totals.accesses)
        collect_site_object(collector, (const struct counts *)site_object);
    for (const struct frame_site *site = thread->sites; site; site = site->next) {
      const struct objects_site *state = site_state(site, &objects_analysis);
      if (state->blocks)
        collect_blocks(collector, state);
    }
  }
  struct profile *profile = collector_profile(collector);
  for (row_id id = 1; id <= profile_object_count(profile); id++) {
    struct object_row *object = profile_object(profile, id);
    object->blocks = max_u64(object->blocks, object->size != 0);
  }
}

struct analysis objects_analysis = {
    .wants = WANTS_ACCESSES | WANTS_LIFETIMES,
    .notes = NOTE_OBJECTS,
    .late_inputs = NOTE_CACHE_MISSES | NOTE_TLB_MISSES,
    .thread_size = sizeof(struct site_objects),
    .site_size = sizeof(struct objects_site),
    .consume = consume,
    .consume_late = count_misses,
    .reset_thread = reset_thread,
    .collect = collect,
};
