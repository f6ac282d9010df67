#include "runtime/data/site_objects.h"

static struct site_object *find_by_source(struct site_objects *site_objects,
                                          const struct event *access, size_t size) {
  const struct frame_site *site = access->site;
  struct map_key key = source_key(site->frame->function, site->info);
  key.second = hash_mix(key.second, access->object);
  struct map_entry *entry = map_insert(&site_objects->by_source, key);
  if (!entry || entry->pointer)
    return entry ? entry->pointer : NULL;
  struct site_object *site_object = arena_allocate(&site_objects->arena, size);
  if (site_object) {
    *site_object = (struct site_object){access->object, site, site_objects->newest};
    site_objects->newest = entry->pointer = site_object;
  }
  return site_object;
}

struct site_object *site_object_look_up(struct site_objects *site_objects,
                                        const struct event *access, size_t size) {
  struct map_entry *entry = map_insert(&site_objects->by_site,
                                       (struct map_key){access->site->site_number, access->object});
  if (entry && !entry->pointer)
    entry->pointer = find_by_source(site_objects, access, size);
  return entry ? entry->pointer : NULL;
}
