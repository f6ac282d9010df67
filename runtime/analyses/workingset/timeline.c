#include "runtime/analyses/workingset/timeline.h"

enum { GROUP_PAGES = 64 };

static void join_steps(struct timeline *timeline) {
  struct step *steps = timeline->steps.items;
  size_t kept = 0;
  for (size_t next = 0; next < timeline->steps.count; next++) {
    struct step half = steps[next];
    if (!kept || steps[kept - 1].index != half.index / 2)
      steps[kept++] = (struct step){.index = half.index / 2};
    for (int kind = 0; kind < ACCESS_KINDS; kind++) {
      uint64_t *joined = steps[kept - 1].by_reach[kind];
      for (int reach = 2; reach < TIMELINE_BLOCKS; reach++)
        joined[reach - 1] += half.by_reach[kind][reach];
      /* The widest block is the whole run, however long that grows. */
      joined[TIMELINE_BLOCKS] += half.by_reach[kind][TIMELINE_BLOCKS];
    }
  }
  timeline->steps.count = kept;
  timeline->open = &steps[kept - 1];
  for (int block = 0; block + 1 < TIMELINE_BLOCKS; block++)
    timeline->began[block] = timeline->began[block + 1];
}

static bool join_pages(struct timeline *timeline) {
  struct map joined = {0};
  for (struct map_entry *half = NULL; (half = map_next(&timeline->pages, half));) {
    struct map_entry *group =
        map_insert(&joined, (struct map_key){half->key.first / 2, half->key.second});
    if (!group) {
      map_release(&joined);
      return false;
    }
    group->number |= half->number;
  }
  map_release(&timeline->pages);
  timeline->pages = joined;
  return true;
}

bool timeline_open_step(struct timeline *timeline, uint64_t instruction, uint32_t time) {
  bool fitted = !timeline->asked_length;
  if (!timeline->open) {
    timeline->length = fitted ? TIMELINE_FIRST_FITTED_STEP : timeline->asked_length;
    timeline->origin = fitted ? instruction - instruction % timeline->length : 0;
  }
  while (fitted && (instruction - timeline->origin) / timeline->length >= TIMELINE_MOST_FITTED) {
    if (!join_pages(timeline))
      return false;
    join_steps(timeline);
    timeline->length *= 2;
  }

  uint64_t index = (instruction - timeline->origin) / timeline->length;
  uint64_t changed_bits = timeline->open ? index ^ timeline->open->index : UINT64_MAX;
  struct step *step = vector_extend(&timeline->steps, sizeof *step, 1);
  if (!step)
    return false;
  *step = (struct step){.index = index};
  timeline->open = step;
  timeline->step_end = timeline->origin + (index + 1) * timeline->length;
  timeline->end = instruction + 1;
  for (int block = 0; block < TIMELINE_BLOCKS && changed_bits >> block; block++)
    timeline->began[block] = time;
  return true;
}

bool timeline_note_page(struct timeline *timeline, uint64_t address) {
  uint64_t page = address >> timeline->page_shift;
  struct map_entry *group =
      map_insert(&timeline->pages, (struct map_key){timeline->open->index, page / GROUP_PAGES});
  if (group)
    group->number |= UINT64_C(1) << page % GROUP_PAGES;
  return group != NULL;
}

static bool has_page(const struct timeline *timeline, uint64_t index, uint64_t page) {
  struct map_entry *group = map_find(&timeline->pages, (struct map_key){index, page / GROUP_PAGES});
  return group && group->number >> page % GROUP_PAGES & 1;
}

static uint64_t start_of(const struct timeline *timeline, uint64_t index) {
  return timeline->origin + index * timeline->length;
}

static void collect_pages(const struct timeline *timeline, struct profile *profile) {
  for (struct map_entry *group = NULL; (group = map_next(&timeline->pages, group));) {
    uint64_t index = group->key.first;
    row_id interval =
        profile_find_interval(profile, (struct interval_row){.thread = timeline->thread,
                                                             .start = start_of(timeline, index)});
    for (uint64_t firsts = group->number & ~(group->number << 1); firsts; firsts &= firsts - 1) {
      uint64_t first = group->key.second * GROUP_PAGES + __builtin_ctzll(firsts), count = 1;
      if (has_page(timeline, index, first - 1))
        continue;
      while (has_page(timeline, index, first + count))
        count++;
      profile_add_page_range(profile,
                             (struct page_range_row){interval, first << timeline->page_shift,
                                                     count << timeline->page_shift});
    }
  }
}

void timeline_collect(const struct timeline *timeline, struct profile *profile, uint64_t unit) {
  const struct step *steps = timeline->steps.items;
  for (size_t next = 0; next < timeline->steps.count; next++) {
    uint64_t bytes[ACCESS_KINDS] = {0}, start = start_of(timeline, steps[next].index);
    for (int kind = 0; kind < ACCESS_KINDS; kind++)
      for (int reach = 1; reach <= TIMELINE_BLOCKS; reach++)
        bytes[kind] += steps[next].by_reach[kind][reach] * unit;
    profile_add_interval(profile,
                         (struct interval_row){
                             .thread = timeline->thread,
                             .start = start,
                             .instructions = min_u64(timeline->length, timeline->end - start),
                             .read = bytes[ACCESS_READ],
                             .written = bytes[ACCESS_WRITTEN],
                             .either = bytes[ACCESS_EITHER],
                         });
  }
  collect_pages(timeline, profile);
}

void timeline_clear(struct timeline *timeline) {
  vector_release(&timeline->steps);
  map_release(&timeline->pages);
  *timeline = (struct timeline){.thread = timeline->thread,
                                .asked_length = timeline->asked_length,
                                .page_shift = timeline->page_shift};
}
