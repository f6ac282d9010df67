#include "runtime/analyses/workingset/unit_sets.h"

#include <string.h>

/* The innermost open entry that had begun by this time. */
static size_t search_entries(const struct unit_sets *sets, uint32_t time) {
  const struct entry *entries = sets->entries.items;
  size_t found = 0;
  for (size_t count = sets->entries.count; count > 1; count -= count / 2)
    found += entries[found + count / 2].began <= time ? count / 2 : 0;
  return found;
}

static uint32_t blocks_begun_by(const uint32_t began[TIMELINE_BLOCKS], uint32_t time) {
  uint32_t count = 0;
  for (int block = 0; block < TIMELINE_BLOCKS; block++)
    count += began[block] && began[block] <= time;
  return count;
}

/* A time only matters for which open entries and blocks had begun by then, so their number can
 * take its place. */
static void compact_times(struct unit_sets *sets) {
  uint32_t blocks[TIMELINE_BLOCKS];
  memcpy(blocks, sets->timeline.began, sizeof blocks);
  struct unit_times *times;
  for (uint64_t at = 0, count;
       (times = shadow_next(&sets->units, &at, UINT64_MAX, &count, sizeof *times)); at += count)
    for (uint64_t unit = 0; unit < count; unit++)
      for (uint32_t *time = times[unit].last; time < times[unit].last + 2; time++)
        *time = search_entries(sets, *time) + blocks_begun_by(blocks, *time);
  for (int block = 0; block < TIMELINE_BLOCKS; block++)
    sets->timeline.began[block] =
        search_entries(sets, blocks[block]) + blocks_begun_by(blocks, blocks[block]);
  struct entry *entries = sets->entries.items;
  for (size_t depth = 0; depth < sets->entries.count; depth++)
    entries[depth].began = depth + blocks_begun_by(blocks, entries[depth].began);
  sets->now = sets->entries.count + TIMELINE_BLOCKS;
}

static void make_room_for_ticks(struct unit_sets *sets, size_t ticks) {
  if (ticks > UINT32_MAX - sets->now)
    compact_times(sets);
}

bool unit_sets_make_room(struct unit_sets *sets) {
  make_room_for_ticks(sets, 1);
  struct entry *spare = vector_extend(&sets->entries, sizeof *spare, 1);
  if (!spare)
    return false;
  sets->entries.count--;
  sets->innermost = spare - 1;
  return true;
}

bool unit_sets_start(struct unit_sets *sets, uint64_t unit) {
  sets->unit_shift = __builtin_ctzll(unit);
  sets->innermost = vector_extend(&sets->entries, sizeof(struct entry), 1);
  return sets->innermost && unit_sets_enter(sets, NULL, false);
}

void unit_sets_release(struct unit_sets *sets) {
  shadow_release(&sets->units);
  vector_release(&sets->entries);
  *sets = (struct unit_sets){.timeline = sets->timeline};
}

void unit_sets_forget(struct unit_sets *sets) {
  make_room_for_ticks(sets, sets->entries.count);
  timeline_clear(&sets->timeline);
  struct entry *entries = sets->entries.items;
  for (size_t depth = 0; depth < sets->entries.count; depth++)
    entries[depth] = (struct entry){.began = depth == ENTRY_BEFORE ? 0 : ++sets->now,
                                    .partial = true,
                                    .node = entries[depth].node};
  sets->horizon = sets->now;
}

static inline void count_access(struct unit_sets *sets, enum access_kind kind, uint32_t last) {
  timeline_count(&sets->timeline, kind, last);
  if (last >= sets->innermost->began)
    return;
  struct entry *entries = sets->entries.items;
  size_t had = sets->hint;
  if (had + 1 >= sets->entries.count || last < entries[had].began || last >= entries[had + 1].began)
    had = sets->hint = search_entries(sets, last);
  entries[had].balance[kind]--;
  sets->innermost->balance[kind]++;
}

bool unit_sets_renew(struct unit_sets *sets, struct unit_times *times, uint64_t unit,
                     bool is_store) {
  struct timeline *timeline = &sets->timeline;
  uint32_t last = times->last[is_store], either = max_u64(last, times->last[!is_store]);
  times->last[is_store] = sets->now;
  count_access(sets, is_store ? ACCESS_WRITTEN : ACCESS_READ, last);
  count_access(sets, ACCESS_EITHER, either);
  return !timeline->page_shift || either >= timeline->began[0] ||
         timeline_note_page(timeline, unit << sets->unit_shift);
}

bool unit_sets_open_step(struct unit_sets *sets, uint64_t instruction) {
  make_room_for_ticks(sets, 1);
  sets->horizon = ++sets->now;
  return timeline_open_step(&sets->timeline, instruction, sets->now);
}
