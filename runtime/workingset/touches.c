#include "runtime/workingset/touches.h"

#include <string.h>

/* The innermost open entry that had begun by this time. */
static size_t search_entries(const struct touches *touches, uint32_t time) {
  const struct entry *entries = touches->entries.items;
  size_t found = 0;
  for (size_t span = touches->entries.count; span > 1; span -= span / 2)
    found += entries[found + span / 2].began <= time ? span / 2 : 0;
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
static void compact_times(struct touches *touches) {
  uint32_t blocks[TIMELINE_BLOCKS];
  memcpy(blocks, touches->timeline.began, sizeof blocks);
  struct unit_times *times;
  for (uint64_t at = 0, count;
       (times = shadow_next(&touches->units, &at, UINT64_MAX, &count, sizeof *times)); at += count)
    for (uint64_t unit = 0; unit < count; unit++)
      for (uint32_t *time = times[unit].last; time < times[unit].last + 2; time++)
        *time = search_entries(touches, *time) + blocks_begun_by(blocks, *time);
  for (int block = 0; block < TIMELINE_BLOCKS; block++)
    touches->timeline.began[block] =
        search_entries(touches, blocks[block]) + blocks_begun_by(blocks, blocks[block]);
  struct entry *entries = touches->entries.items;
  for (size_t depth = 0; depth < touches->entries.count; depth++)
    entries[depth].began = depth + blocks_begun_by(blocks, entries[depth].began);
  touches->now = touches->entries.count + TIMELINE_BLOCKS;
}

static void make_room_for_ticks(struct touches *touches, size_t ticks) {
  if (ticks > UINT32_MAX - touches->now)
    compact_times(touches);
}

bool touches_make_room(struct touches *touches) {
  make_room_for_ticks(touches, 1);
  struct entry *spare = vector_extend(&touches->entries, sizeof *spare, 1);
  if (!spare)
    return false;
  touches->entries.count--;
  touches->innermost = spare - 1;
  return true;
}

bool touches_start(struct touches *touches, uint64_t unit) {
  touches->unit_shift = __builtin_ctzll(unit);
  touches->innermost = vector_extend(&touches->entries, sizeof(struct entry), 1);
  return touches->innermost && touches_enter(touches, NULL, false);
}

void touches_release(struct touches *touches) {
  shadow_release(&touches->units);
  vector_release(&touches->entries);
  *touches = (struct touches){.timeline = touches->timeline};
}

void touches_forget(struct touches *touches) {
  make_room_for_ticks(touches, touches->entries.count);
  timeline_clear(&touches->timeline);
  struct entry *entries = touches->entries.items;
  for (size_t depth = 0; depth < touches->entries.count; depth++)
    entries[depth] = (struct entry){.began = depth == ENTRY_BEFORE ? 0 : ++touches->now,
                                    .partial = true,
                                    .node = entries[depth].node};
  touches->horizon = touches->now;
}

static inline void count_touch(struct touches *touches, enum touch kind, uint32_t last) {
  timeline_count(&touches->timeline, kind, last);
  if (last >= touches->innermost->began)
    return;
  struct entry *entries = touches->entries.items;
  size_t had = touches->hint;
  if (had + 1 >= touches->entries.count || last < entries[had].began ||
      last >= entries[had + 1].began)
    had = touches->hint = search_entries(touches, last);
  entries[had].balance[kind]--;
  touches->innermost->balance[kind]++;
}

bool touches_renew(struct touches *touches, struct unit_times *times, uint64_t unit,
                   bool is_store) {
  struct timeline *timeline = &touches->timeline;
  uint32_t last = times->last[is_store], either = max_u64(last, times->last[!is_store]);
  times->last[is_store] = touches->now;
  count_touch(touches, is_store ? TOUCH_WRITTEN : TOUCH_READ, last);
  count_touch(touches, TOUCH_EITHER, either);
  return !timeline->page_shift || either >= timeline->began[0] ||
         timeline_note_page(timeline, unit << touches->unit_shift);
}

bool touches_open_step(struct touches *touches, uint64_t instruction) {
  make_room_for_ticks(touches, 1);
  touches->horizon = ++touches->now;
  return timeline_open_step(&touches->timeline, instruction, touches->now);
}
