#include "support/map.h"

#include "support/memory.h"

#include <string.h>

enum { FIRST_CAPACITY = 128 };

uint64_t hash_bytes(const void *bytes, size_t size) {
  const unsigned char *next = bytes;
  uint64_t hash = size, word;
  for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
    memcpy(&word, next, sizeof word);
    hash = hash_mix(hash, word);
  }
  for (word = 0; size; size--)
    word = word << 8 | *next++;
  return hash_mix(hash, word);
}

static size_t home_of(const struct map *map, struct map_key key) {
  return hash_mix(hash_mix(0, key.first), key.second) & (map->capacity - 1);
}

/* The key's entry, or the free one where it belongs. */
static struct map_entry *probe(const struct map *map, struct map_key key) {
  for (size_t index = home_of(map, key);; index = (index + 1) & (map->capacity - 1)) {
    struct map_entry *entry = &map->entries[index];
    if (!entry->used || (entry->key.first == key.first && entry->key.second == key.second))
      return entry;
  }
}

static bool grow(struct map *map) {
  struct map grown = {.capacity = max_u64(2 * map->capacity, FIRST_CAPACITY), .count = map->count};
  grown.entries = pages_allocate(grown.capacity * sizeof *grown.entries);
  if (!grown.entries)
    return false;
  for (struct map_entry *entry = NULL; (entry = map_next(map, entry));)
    *probe(&grown, entry->key) = *entry;
  map_release(map);
  *map = grown;
  return true;
}

struct map_entry *map_find(const struct map *map, struct map_key key) {
  struct map_entry *entry = map->count ? probe(map, key) : NULL;
  return entry && entry->used ? entry : NULL;
}

struct map_entry *map_insert(struct map *map, struct map_key key) {
  struct map_entry *entry = map_find(map, key);
  if (entry)
    return entry;
  if (4 * map->count >= 3 * map->capacity && !grow(map))
    return NULL;
  entry = probe(map, key);
  *entry = (struct map_entry){.key = key, .used = true};
  map->count++;
  return entry;
}

struct map_entry *map_next(const struct map *map, struct map_entry *previous) {
  size_t index = previous ? (size_t)(previous - map->entries) + 1 : 0;
  for (; index < map->capacity; index++)
    if (map->entries[index].used)
      return &map->entries[index];
  return NULL;
}

void map_release(struct map *map) {
  pages_release(map->entries, map->capacity * sizeof *map->entries);
  *map = (struct map){0};
}
