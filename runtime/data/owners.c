#include "runtime/data/owners.h"

#include "runtime/data/block_map.h"
#include "runtime/data/globals.h"
#include "runtime/data/live_bytes.h"
#include "runtime/data/names.h"
#include "runtime/model/losses.h"
#include "support/compiler.h"

enum { PAGE = 4096 };

/* Globals, stack variables and what the program has named. They come first, since they may lie
 * within a block, as a fiber's stack does. */
static struct ranges variables;
static struct block_map blocks;
static struct shadow live_by_object;

struct site_naming {
  /* What the site allocates, or its name for data that has no owner. */
  uint32_t object;
  struct live_bytes *live; /* the object's, if it is on the heap */
  uint64_t blocks, bytes, largest;
};

/* NULL without memory. */
static struct site_naming *name_site(struct frame_site *site,
                                     uint32_t (*name)(const struct frame_site *)) {
  site->naming = arena_allocate(&site->frame->thread->arena, sizeof *site->naming);
  if (site->naming)
    site->naming->object = name(site);
  return site->naming;
}

ALWAYS_INLINE struct site_naming *naming_of(struct frame_site *site,
                                            uint32_t (*name)(const struct frame_site *)) {
  return likely(site->naming) ? site->naming : name_site(site, name);
}

static void count_block(struct site_naming *naming, uint64_t size) {
  naming->blocks++;
  naming->bytes += size;
  naming->largest = max_u64(naming->largest, size);
}

static void lose_bytes(uint32_t object, uint64_t bytes) {
  live_bytes_remove(shadow_find(&live_by_object, object, sizeof(struct live_bytes)), bytes);
}

ALWAYS_INLINE bool forget_variables(uint64_t address, uint64_t size) {
  struct ranges_run run = ranges_run_at(&variables, address, address + size);
  return likely(!run.value && run.end == address + size) ||
         ranges_set(&variables, address, size, NO_OBJECT);
}

static bool begin_variable(const struct event *event) {
  struct site_naming *naming = naming_of(event->site, name_stack_variable);
  if (!naming)
    return false;
  count_block(naming, event->extent);
  return ranges_set(&variables, event->address, event->extent, naming->object);
}

static uint32_t name_blocks(const struct frame_site *site) { return name_allocation(site).object; }

static bool begin_block(const struct event *event) {
  struct site_naming *naming = naming_of(event->site, name_blocks);
  if (unlikely(naming && !naming->live))
    naming->live = shadow_cell(&live_by_object, naming->object, sizeof *naming->live);
  if (!naming || !naming->live || !naming->object)
    return false;
  count_block(naming, event->extent);
  if (!block_map_assign(&blocks, event->address, event->extent, naming->object, lose_bytes))
    return false;
  live_bytes_add(naming->live, event->extent);
  return forget_variables(event->address, event->extent);
}

static bool end_block(uint64_t address) {
  return forget_variables(address, block_map_remove(&blocks, address, lose_bytes));
}

static bool unmap(uint64_t address, uint64_t size) {
  size = align_up(size, PAGE);
  return block_map_assign(&blocks, address, size, NO_OBJECT, lose_bytes) &&
         forget_variables(address, size);
}

void owners_name(uint64_t address, uint64_t size, const char *name) {
  if (!owners_update() || !ranges_set(&variables, address, size, name_as_asked(name, size)))
    note_loss("Memory ran out, so some objects were not named.", 1);
}

bool owners_update(void) { return globals_update(&variables); }

bool owners_follow(const struct event *event) {
  if (event->kind == EVENT_STACK_ALLOCATE)
    return begin_variable(event);
  if (event->kind == EVENT_FREE)
    return event->extent ? unmap(event->address, event->extent) : end_block(event->address);
  if (event->kind == EVENT_RESIZE)
    block_map_remove(&blocks, event->address, lose_bytes);
  return begin_block(event);
}

uint32_t object_of_access(struct frame_site *site, uint64_t address) {
  uint32_t object = (uint32_t)ranges_get(&variables, address);
  if (object || (object = block_map_get(&blocks, address)))
    return object;
  const struct site_naming *naming = naming_of(site, name_by_access);
  return naming ? naming->object : NO_OBJECT;
}

static void collect_blocks(struct collector *collector, const struct site_naming *site) {
  row_id id = collect_object(collector, site->object);
  if (!id)
    return;
  struct object_row *object = profile_object(collector_profile(collector), id);
  object->size = max_u64(object->size, site->largest);
  object->blocks += site->blocks;
  object->allocated += site->bytes;
  object->peak = site->live ? site->live->peak : 0;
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
    object->allocated = max_u64(object->allocated, object->size);
    object->peak = max_u64(object->peak, object->size);
  }
}
