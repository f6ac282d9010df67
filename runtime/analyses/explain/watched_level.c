#include "runtime/analyses/explain/watched_level.h"

#include "simulator/line_sample.h"
#include "support/map.h"

enum { FIRST_CAPACITY = 512 };

static uint64_t room_for(const struct watched_level *level, uint64_t period) {
  return max_u64(scale_u64(level->all_lines, 1, period), 1);
}

void watched_level_start(struct watched_level *level, const struct geometry *geometry,
                         uint64_t line_size, uint64_t period) {
  *level = (struct watched_level){.period = period, .all_lines = geometry->size / line_size};
  ideal_start(&level->ideal, room_for(level, period), geometry->write_allocate);
}

static void release_table(struct watched_line **table, size_t capacity) {
  pages_release(table, capacity * sizeof(struct watched_line *));
}

void watched_level_release(struct watched_level *level) {
  release_table(level->table, level->capacity);
  arena_release(&level->arena);
  *level = (struct watched_level){0};
}

static size_t first_index(const struct watched_level *level, uint64_t number) {
  return hash_mix(0, number) & (level->capacity - 1);
}

void watched_level_prefetch(const struct watched_level *level, uint64_t number, enum hop hop) {
  struct watched_line *const *place = &level->table[first_index(level, number)];
  const struct watched_line *line = hop == HOP_TABLE ? NULL : *place;
  const struct watched_line *wanted = line && hop == HOP_OUTER ? line->outer : line;
  __builtin_prefetch(wanted ? (const void *)wanted : place, 1);
  __builtin_prefetch(wanted ? (const void *)&wanted->id : place, 1);
}

static struct watched_line **place_for(const struct watched_level *level, uint64_t number) {
  size_t index = first_index(level, number);
  while (level->table[index] && level->table[index]->number != number)
    index = (index + 1) & (level->capacity - 1);
  return &level->table[index];
}

struct watched_line *watched_level_find(const struct watched_level *level, uint64_t number) {
  return level->count ? *place_for(level, number) : NULL;
}

struct watched_line *watched_level_next(const struct watched_level *level, size_t *position) {
  while (*position < level->capacity)
    if (level->table[(*position)++])
      return level->table[*position - 1];
  return NULL;
}

static void drop(struct watched_level *level, struct line *line) {
  if (line->newer)
    ideal_drop(&level->ideal, line);
  line->older = level->spare;
  level->spare = line;
  level->count--;
}

/* Moves the lines that are still in the sample to a new table. */
static bool rebuild(struct watched_level *level, size_t capacity) {
  struct watched_line **table = pages_allocate(capacity * sizeof(struct watched_line *)),
                      **old = level->table;
  if (!table)
    return false;
  size_t old_capacity = level->capacity;
  level->table = table;
  level->capacity = capacity;
  for (size_t index = 0; index < old_capacity; index++) {
    if (old[index] && sample_has(level->period, old[index]->number))
      *place_for(level, old[index]->number) = old[index];
    else if (old[index])
      drop(level, &old[index]->line);
  }
  release_table(old, old_capacity);
  return true;
}

struct watched_line *watched_level_reach(struct watched_level *level, uint64_t number) {
  if (2 * level->count >= level->capacity &&
      !rebuild(level, max_u64(2 * level->capacity, FIRST_CAPACITY)))
    return NULL;
  struct watched_line **place = place_for(level, number);
  if (*place)
    return *place;
  struct watched_line *added = level->spare ? (struct watched_line *)level->spare
                                            : arena_allocate(&level->arena, sizeof *added);
  if (!added)
    return NULL;
  uint32_t id = level->spare ? added->id : level->ids++;
  level->spare = level->spare ? level->spare->older : NULL;
  *added = (struct watched_line){.number = number, .id = id};
  level->count++;
  return *place = added;
}

bool watched_level_thin_out(struct watched_level *level, uint64_t period) {
  if (period <= level->period)
    return true;
  level->ideal.room -= (int64_t)(room_for(level, level->period) - room_for(level, period));
  level->period = period;
  size_t kept = 0, capacity = FIRST_CAPACITY;
  const struct watched_line *each;
  for (size_t position = 0; (each = watched_level_next(level, &position));)
    kept += sample_has(period, each->number);
  while (capacity <= 2 * kept)
    capacity *= 2;
  if (!rebuild(level, capacity))
    return false;
  while (level->ideal.room < 0)
    ideal_drop(&level->ideal, level->ideal.ring.newer);
  return true;
}
