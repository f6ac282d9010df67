#include "tests/unit/cache/reference.h"

#include <stdlib.h>

struct entry {
  bool is_valid, is_dirty;
  uint64_t line, last_use;
};

struct cache {
  struct geometry geometry;
  struct entry *entries;
  uint64_t *fills; /* for each set, under round-robin */
  bool *
      points_higher; /* for each set, PLRU's nodes: each is numbered by the way that it splits at */
};

struct reference {
  struct cache caches[LEVEL_COUNT];
  uint64_t time;
  bool prefetches;
  struct {
    bool is_used;
    uint64_t line;
    int streak;
  } slots[8];
};

struct reference *reference_new(const struct geometry geometries[LEVEL_COUNT], bool prefetches) {
  struct reference *model = calloc(1, sizeof *model);
  model->prefetches = prefetches;
  for (enum level level = 0; level < LEVEL_COUNT; level++) {
    const struct geometry *geometry = &geometries[level];
    if (!geometry->size)
      continue;
    size_t lines = geometry->size / geometry->line;
    model->caches[level] = (struct cache){*geometry, calloc(lines, sizeof(struct entry)),
                                          calloc(lines, sizeof(uint64_t)), calloc(lines, 1)};
  }
  return model;
}

void reference_free(struct reference *model) {
  for (struct cache *cache = model->caches; cache != model->caches + LEVEL_COUNT; cache++) {
    free(cache->entries);
    free(cache->fills);
    free(cache->points_higher);
  }
  free(model);
}

static size_t first_way(const struct cache *cache, uint64_t line) {
  return line % geometry_sets(&cache->geometry) * cache->geometry.ways;
}

static struct entry *find(const struct cache *cache, uint64_t line) {
  struct entry *set = &cache->entries[first_way(cache, line)];
  for (uint32_t way = 0; way < cache->geometry.ways; way++)
    if (set[way].is_valid && set[way].line == line)
      return &set[way];
  return NULL;
}

static struct entry *choose_victim(struct cache *cache, uint64_t line) {
  size_t first = first_way(cache, line);
  uint32_t ways = cache->geometry.ways, chosen = 0;
  struct entry *set = &cache->entries[first];
  if (cache->geometry.policy == POLICY_ROUND_ROBIN)
    return &set[cache->fills[first]++ % ways];
  if (cache->geometry.policy == POLICY_LRU) {
    for (uint32_t way = 0; way < ways; way++)
      chosen = set[way].last_use < set[chosen].last_use ? way : chosen;
    return &set[chosen];
  }
  for (uint32_t half = ways / 2; half; half /= 2)
    chosen += cache->points_higher[first + chosen + half] ? half : 0;
  for (uint32_t way = 0; way < ways && set[chosen].is_valid; way++)
    if (!set[way].is_valid)
      return &set[way];
  return &set[chosen];
}

static void site(struct reference *model, struct cache *cache, struct entry *entry) {
  entry->last_use = ++model->time;
  size_t first = first_way(cache, entry->line), way = (size_t)(entry - cache->entries) - first;
  for (size_t half = 1; cache->geometry.policy == POLICY_PLRU && half < cache->geometry.ways;
       half *= 2)
    cache->points_higher[first + way / (2 * half) * 2 * half + half] = !(way & half);
}

static void dirty_bytes(struct reference *model, enum level from, uint64_t address, uint64_t size) {
  for (uint64_t byte = address; byte < address + size; byte = (byte | (SHORTEST_LINE - 1)) + 1) {
    struct entry *entry = NULL;
    for (struct cache *cache = &model->caches[from]; !entry && cache != model->caches + LEVEL_COUNT;
         cache++)
      entry = cache->geometry.size ? find(cache, byte / cache->geometry.line) : NULL;
    if (entry)
      entry->is_dirty = true;
  }
}

static enum depth depth_of(enum level level) {
  return level <= LEVEL_D1 ? DEPTH_FIRST : (enum depth)(level - LEVEL_D1);
}

/* Returns whether it hit. */
static bool touch(struct reference *model, enum level level, uint64_t line, bool is_store,
                  struct misses *charged) {
  struct cache *cache = &model->caches[level];
  struct entry *entry = find(cache, line);
  bool hit = entry;
  if (!hit && is_store && !cache->geometry.write_allocate)
    return false;
  if (!hit) {
    entry = choose_victim(cache, line);
    if (entry->is_dirty) {
      charged->write_backs[depth_of(level)]++;
      dirty_bytes(model, level + 1, entry->line * cache->geometry.line, cache->geometry.line);
    }
    *entry = (struct entry){.is_valid = true, .line = line};
  }
  site(model, cache, entry);
  entry->is_dirty |= is_store && level == LEVEL_D1;
  return hit;
}

static void prefetch(struct reference *model, uint64_t address, struct misses *charged) {
  uint64_t line = address / model->caches[LEVEL_LL].geometry.line;
  __typeof__(*model->slots) *slot = &model->slots[address / 4096 % 8];
  if (slot->is_used && line == slot->line)
    return;
  if (slot->is_used && line == slot->line + 1 && slot->streak >= 0)
    slot->streak++;
  else if (slot->is_used && line == slot->line - 1 && slot->streak <= 0)
    slot->streak--;
  else
    slot->streak = 0;
  slot->is_used = true;
  slot->line = line;
  if (abs(slot->streak) >= 2)
    touch(model, LEVEL_LL, slot->streak > 0 ? line + 5 : line - 5, false, charged);
}

/* Returns whether the access goes on to the next level. */
static bool look_up(struct reference *model, enum level level, uint64_t address, uint64_t size,
                    bool is_store, struct misses *charged) {
  const struct geometry *geometry = &model->caches[level].geometry;
  if (!geometry->size)
    return true;
  if (level == LEVEL_LL && model->prefetches)
    prefetch(model, address, charged);
  bool missed = false;
  for (uint64_t line = address / geometry->line; line * geometry->line < address + size; line++)
    missed |= !touch(model, level, line, is_store, charged);
  charged->misses[depth_of(level)] += missed;
  return missed;
}

void reference_access(struct reference *model, uint64_t address, uint64_t size, bool is_store,
                      struct misses *charged) {
  const struct geometry *first = &model->caches[LEVEL_D1].geometry;
  charged->misses[DEPTH_FIRST] += !first->size;
  for (enum level level = LEVEL_D1; level < LEVEL_COUNT; level++)
    if (!look_up(model, level, address, size, is_store, charged))
      break;
  if (is_store && !(first->size && first->write_allocate))
    dirty_bytes(model, LEVEL_D1, address, size);
}

void reference_fetch(struct reference *model, uint64_t address, struct misses *charged) {
  uint64_t size = model->caches[LEVEL_I1].geometry.line;
  if (look_up(model, LEVEL_I1, address, size, false, charged) &&
      look_up(model, LEVEL_L2, address, size, false, charged))
    look_up(model, LEVEL_LL, address, size, false, charged);
}
