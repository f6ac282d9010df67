#include "runtime/core/touch.h"

static struct touch *find_by_source(struct touches *touches, const struct event *access,
                                    size_t size) {
  const struct use *use = access->use;
  const struct mprof_place *place = &use->frame->function->places[use->site->place];
  uint64_t role = hash_mix(hash_mix(hash_mix(1, use->site->kind), use->site->field), use_loop(use));
  struct map_key key = {(uintptr_t)place, hash_mix(role, access->object)};
  struct map_entry *entry = map_insert(&touches->by_source, key);
  if (!entry || entry->pointer)
    return entry ? entry->pointer : NULL;
  struct touch *touch = arena_allocate(&touches->arena, size);
  if (touch) {
    *touch = (struct touch){access->object, use, touches->newest};
    touches->newest = entry->pointer = touch;
  }
  return touch;
}

struct touch *touch_look_up(struct touches *touches, const struct event *access, size_t size) {
  struct map_entry *entry =
      map_insert(&touches->by_site, (struct map_key){access->use->site_number, access->object});
  if (entry && !entry->pointer)
    entry->pointer = find_by_source(touches, access, size);
  return entry ? entry->pointer : NULL;
}
