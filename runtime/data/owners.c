#include "runtime/data/owners.h"

#include "runtime/data/block_map.h"
#include "runtime/data/globals.h"
#include "runtime/data/live_bytes.h"
#include "runtime/data/names.h"
#include "runtime/data/pools.h"
#include "runtime/model/losses.h"
#include "support/compiler.h"

enum { PAGE = 4096 };

/* Globals, stack variables and what the program has named. They come first, since they may lie
 * within a block, as a fiber's stack does. */
static struct ranges variables;
static struct block_map blocks;
static struct shadow live_by_object;

struct site_naming {
  /* Of an allocation. */
  uint32_t owner;
  struct live_bytes *live; /* the object's, if it is on the heap */
  uint64_t blocks, bytes, largest;
  /* Of an access. */
  struct part latest; /* its pool is NO_OBJECT for data that has no owner */
  bool has_latest;
};

/* NULL without memory. */
ALWAYS_INLINE struct site_naming *naming_of(struct frame_site *site) {
  if (unlikely(!site->naming))
    site->naming = arena_allocate(&site->frame->thread->arena, sizeof *site->naming);
  return site->naming;
}

static void count_block(struct site_naming *naming, uint64_t size) {
  naming->blocks++;
  naming->bytes += size;
  naming->largest = max_u64(naming->largest, size);
}

static void lose_bytes(uint32_t owner, uint64_t bytes) {
  live_bytes_remove(shadow_find(&live_by_object, object_in(owner), sizeof(struct live_bytes)),
                    bytes);
}

ALWAYS_INLINE bool forget_variables(uint64_t address, uint64_t size) {
  struct ranges_run run = ranges_run_at(&variables, address, address + size);
  return likely(!run.value && run.end == address + size) ||
         ranges_set(&variables, address, size, NO_OBJECT);
}

static bool begin_variable(const struct event *event) {
  struct site_naming *naming = naming_of(event->site);
  if (!naming)
    return false;
  if (unlikely(!naming->owner))
    naming->owner = owner_of(name_stack_variable(event->site), MPROF_STORAGE_TYPED);
  count_block(naming, event->extent);
  return ranges_set(&variables, event->address, event->extent, naming->owner);
}

static bool name_blocks(const struct frame_site *site) {
  uint32_t object = name_allocation(site).object;
  if (!object)
    return false;
  site->naming->owner = owner_of(object, data_object(object).storage);
  site->naming->live = shadow_cell(&live_by_object, object, sizeof(struct live_bytes));
  return site->naming->live;
}

static bool begin_block(const struct event *event) {
  struct site_naming *naming = naming_of(event->site);
  if (!naming || unlikely(!naming->live && !name_blocks(event->site)))
    return false;
  count_block(naming, event->extent);
  if (!block_map_assign(&blocks, event->address, event->extent, naming->owner, lose_bytes))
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
  uint32_t owner = owner_of(name_as_asked(name, size), MPROF_STORAGE_TYPED);
  if (!owners_update() || !ranges_set(&variables, address, size, owner))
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

/* What the site calls data in raw storage, or without an owner. */
static uint32_t object_by_site(struct frame_site *site, uint64_t address, uint32_t pool) {
  struct site_naming *naming = naming_of(site);
  if (!naming)
    return pool;
  if (!naming->has_latest || naming->latest.pool != pool)
    naming->latest = part_reached(site, pool);
  naming->has_latest = true;
  uint32_t header = naming->latest.header;
  /* A small block with a header is a string or the like, and no arena. */
  if (header && (small_blocks_get(&blocks.small, address) ||
                 extents_begins_within(&blocks.others, address, header)))
    return pool;
  return naming->latest.object;
}

uint32_t object_of_access(struct frame_site *site, uint64_t address) {
  uint32_t owner = (uint32_t)ranges_get(&variables, address);
  if (!owner)
    owner = block_map_get(&blocks, address);
  if (likely(owner && !is_pool(owner)))
    return object_in(owner);
  return object_by_site(site, address, object_in(owner));
}

static void collect_blocks(struct collector *collector, const struct frame_site *site) {
  const struct site_naming *naming = site->naming;
  row_id id = collect_object(collector, object_in(naming->owner));
  if (!id)
    return;
  /* A sample hears of only some of a stack variable's lives, but its block counts them all. */
  uint64_t blocks = naming->blocks;
  if (site->info->kind == MPROF_SITE_STACK_ALLOCATE)
    blocks = max_u64(blocks, frame_block_count(site->frame, site->info->block));
  struct object_row *object = profile_object(collector_profile(collector), id);
  object->size = max_u64(object->size, naming->largest);
  object->blocks += blocks;
  object->allocated += scale_u64(naming->bytes, blocks, naming->blocks);
  object->peak = naming->live ? naming->live->peak : 0;
}

void owners_collect(struct collector *collector) {
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    for (const struct frame_site *site = thread->sites; site; site = site->next)
      if (site->naming && site->naming->blocks)
        collect_blocks(collector, site);
  struct profile *profile = collector_profile(collector);
  for (row_id id = 1; id <= profile_object_count(profile); id++) {
    struct object_row *object = profile_object(profile, id);
    object->blocks = max_u64(object->blocks, object->size != 0);
    object->allocated = max_u64(object->allocated, object->size);
    object->peak = max_u64(object->peak, object->size);
  }
}
