/* The process's list of objects. It only changes within a task, so it is at rest whenever every
 * thread is locked. */
#include "runtime/data/objects.h"

#include "support/lock.h"

#include <string.h>

static struct lock lock;
static struct vector objects; /* object 1 comes first */
static struct map numbers;    /* by hashes of the contents */

static uint64_t hash_string(const char *string) { return hash_bytes(string, strlen(string)); }

uint32_t data_add_object(struct object object) {
  struct map_key key = {
      hash_mix(hash_mix(hash_string(object.name), object.kind), object.pool),
      hash_mix(hash_mix(hash_string(object.file), hash_string(object.function)), object.line)};
  lock_acquire(&lock);
  struct map_entry *entry = map_insert(&numbers, key);
  struct object *added = entry && !entry->number ? vector_extend(&objects, sizeof *added, 1) : NULL;
  if (added) {
    *added = object;
    entry->number = objects.count;
  }
  uint32_t number = entry ? (uint32_t)entry->number : NO_OBJECT;
  if (number) {
    struct object *kept = (struct object *)objects.items + number - 1;
    kept->size = max_u64(kept->size, object.size);
  }
  lock_release(&lock);
  return number;
}

struct object data_object(uint32_t number) {
  lock_acquire(&lock);
  struct object object = ((struct object *)objects.items)[number - 1];
  lock_release(&lock);
  return object;
}

row_id collect_object(struct collector *collector, uint32_t number) {
  static const char *const kinds[] = {[OBJECT_OTHER] = "other",
                                      [OBJECT_GLOBAL] = "global",
                                      [OBJECT_HEAP] = "heap",
                                      [OBJECT_STACK] = "stack"};
  static const struct object unknown = {.name = "(unknown)", .file = "", .function = ""};
  const struct object *object = number ? (struct object *)objects.items + number - 1 : &unknown;
  struct profile *profile = collector_profile(collector);
  row_id pool = object->pool ? collect_object(collector, object->pool) : 0;
  return profile_add_object(profile, (struct object_row){
                                         .kind = profile_intern(profile, kinds[object->kind]),
                                         .name = profile_intern(profile, object->name),
                                         .file = profile_intern(profile, object->file),
                                         .line = object->line,
                                         .function = profile_intern(profile, object->function),
                                         .pool = pool,
                                         .size = object->size,
                                     });
}
