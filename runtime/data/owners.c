#include "runtime/data/owners.h"

#include "runtime/data/globals.h"
#include "runtime/data/names.h"
#include "runtime/model/losses.h"
#include "runtime/model/thread.h"

/* An owner is an object's number, and above that the size of a heap block, which free omits. */
enum { GRANULE = 16, OWNER_SIZE_SHIFT = 32, MOST_GRANULES = INT32_MAX };
static struct ranges owners;

struct site_naming {
  /* What the site allocates, or its name for data that has no owner. */
  uint32_t object;
  bool is_named;
  uint64_t blocks, largest;
};

static struct site_naming *naming_of(struct frame_site *site) {
  static struct site_naming without_memory = {.is_named = true};
  if (!site->naming)
    site->naming = arena_allocate(&site->frame->thread->arena, sizeof *site->naming);
  return site->naming ? site->naming : &without_memory;
}

static uint32_t object_named(struct frame_site *site, uint32_t (*name)(const struct frame_site *)) {
  struct site_naming *state = naming_of(site);
  if (!state->is_named) {
    state->object = name(site);
    state->is_named = true;
  }
  return state->object;
}

static bool begin_life(const struct event *event) {
  bool is_heap = event->kind != EVENT_STACK_ALLOCATE;
  uint64_t owner = object_named(event->site, is_heap ? name_allocation : name_stack_variable);
  struct site_naming *state = naming_of(event->site);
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

void owners_name(uint64_t address, uint64_t size, const char *name) {
  bool has_memory = globals_update(&owners);
  uint64_t block_size = ranges_get(&owners, address) >> OWNER_SIZE_SHIFT;
  uint64_t owner = block_size << OWNER_SIZE_SHIFT | name_as_asked(name, size);
  if (!has_memory || !ranges_set(&owners, address, size, owner))
    note_loss("Memory ran out, so some objects were not named.", 1);
}

bool owners_update(void) { return globals_update(&owners); }

bool owners_follow(const struct event *event) {
  return event->kind == EVENT_FREE ? end_life(event) : begin_life(event);
}

uint32_t object_of_access(struct frame_site *site, uint64_t address) {
  uint32_t object = (uint32_t)ranges_get(&owners, address);
  return object ? object : object_named(site, name_by_access);
}

static void collect_blocks(struct collector *collector, const struct site_naming *site) {
  row_id id = collect_object(collector, site->object);
  struct object_row *object = profile_object(collector_profile(collector), id);
  object->size = max_u64(object->size, site->largest);
  object->blocks += site->blocks;
}

void owners_collect(struct collector *collector) {
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    for (const struct frame_site *site = thread->sites; site; site = site->next)
      if (site->naming && site->naming->blocks)
        collect_blocks(collector, site->naming);
  struct profile *profile = collector_profile(collector);
  for (row_id id = 1; id <= profile_object_count(profile); id++) {
    struct object_row *object = profile_object(profile, id);
    object->blocks = max_u64(object->blocks, object->size != 0);
  }
}
