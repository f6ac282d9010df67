/* A hash table from a pair of words to a word, with open addressing. Zero-initialise it. */
#ifndef SUPPORT_MAP_H
#define SUPPORT_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct map_key {
  uint64_t first, second;
};

struct map_entry {
  struct map_key key;
  union {
    uint64_t number;
    void *pointer;
  };
  bool used;
};

struct map {
  struct map_entry *entries;
  size_t capacity, count;
};

static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
  return hash ^ hash >> 32;
}

uint64_t hash_bytes(const void *bytes, size_t size);

/* NULL if the key is absent. */
struct map_entry *map_find(const struct map *map, struct map_key key);
/* Finds the key, or adds it with the value 0; NULL without memory. Adding moves other entries. */
struct map_entry *map_insert(struct map *map, struct map_key key);
/* The entry after `previous`, or the first if that is NULL; NULL at the end. */
struct map_entry *map_next(const struct map *map, struct map_entry *previous);
void map_release(struct map *map);

#endif
