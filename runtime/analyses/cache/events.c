#include "runtime/analyses/cache/events.h"

#include "runtime/analyses/cache/frame_misses.h"
#include "runtime/analyses/cache/newest.h"
#include "runtime/analyses/cache/splits.h"

/* A request's tag is 1 plus the index of its event, or 0 if it has none. */
_Static_assert((int)BATCH_SIZE < TAG_COUNT, "");

static struct fill *add_fills(struct vector *fills, size_t count) {
  struct fill *added = vector_extend(fills, sizeof *added, count);
  if (!added)
    note_loss("cache fills were not explained, for lack of memory", count);
  return added;
}

void events_note_fill(struct cache_level *level, const struct request *request, uint64_t address,
                      uint64_t evicted) {
  struct cache_thread *state =
      (void *)((char *)(level - level->depth) - offsetof(struct cache_thread, caches.levels));
  if (!request_tag(request))
    return;
  uint32_t event = request_tag(request) - 1;
  event_note_miss(&state->events[event], miss_level_of(level_at(level->depth)));
  struct fill *fill = address != NO_LINE && analyses_read(NOTE_FILLS)
                          ? add_fills(&state->fills[level->depth], 1)
                          : NULL;
  if (fill)
    *fill = (struct fill){event, level_at(level->depth), address, evicted};
}

/* Each level has made its fills in the order of their events. */
static void merge_fills(struct cache_thread *state, struct batch *batch) {
  const struct fill *next[DEPTH_COUNT];
  size_t count = 0;
  for (enum depth depth = 0; depth < DEPTH_COUNT; depth++) {
    next[depth] = state->fills[depth].items;
    count += state->fills[depth].count;
  }
  state->merged_fills.count = 0;
  struct fill *merged = add_fills(&state->merged_fills, count);
  batch->fills = merged;
  batch->fill_count = merged ? count : 0;
  for (size_t index = 0; index < batch->fill_count; index++) {
    enum depth earliest = DEPTH_COUNT;
    for (enum depth depth = 0; depth < DEPTH_COUNT; depth++)
      if (state->fills[depth].count &&
          (earliest == DEPTH_COUNT || next[depth]->event < next[earliest]->event))
        earliest = depth;
    merged[index] = *next[earliest]++;
    state->fills[earliest].count--;
  }
  for (enum depth depth = 0; depth < DEPTH_COUNT; depth++)
    state->fills[depth].count = 0;
}

/* What tells whether D1 must see an access, kept where no store can change it. */
struct filter {
  uint64_t *newest, class_mask, line_size;
  struct shape shape;
  bool passes_all;
};

ALWAYS_INLINE uint64_t *newest_for(const struct filter *filter, uint64_t address) {
  return &filter->newest[(address & filter->class_mask) / MPROF_WINDOW_SIZE];
}

ALWAYS_INLINE bool is_news(const struct filter *filter, uint64_t address, uint64_t size,
                           bool is_store) {
  uint64_t start = address & -filter->line_size;
  bool is_any = newest_note(newest_for(filter, start), &filter->shape, start, is_store);
  /* By distance, since a wild access may end beyond the last address. */
  while (unlikely((start += filter->line_size) - address < size))
    is_any |= newest_note(newest_for(filter, start), &filter->shape, start, is_store);
  return is_any || filter->passes_all;
}

ALWAYS_INLINE struct request *
add_side_access(const struct filter *filter, const struct side_access *side, struct request *next) {
  if (side->kind == REQUEST_EVICT)
    *newest_for(filter, side->address) = 0;
  if (side->kind == REQUEST_EVICT ||
      is_news(filter, side->address, sizeof(void *), side->kind == REQUEST_WRITE))
    *next++ = side_request(side->charged, side->address, side->kind);
  return next;
}

void events_run(struct cache_thread *state, struct batch *batch) {
  struct caches *caches = &state->caches;
  const struct filter filter = {state->newest, caches->class_mask, settings.line_size,
                                *data_shape(caches),
                                !data_shape(caches)->sets || !settings.shortcuts};
  struct request requests[BATCH_SIZE + MOST_SIDE_ACCESSES], *next = requests;
  const struct side_access *side = batch->side_accesses,
                           *sides_end = side + batch->side_access_count;
  struct event *const events = batch->events;
  struct misses *const uncounted = batch->counted ? NULL : &caches->uncounted;
  FOR_EACH_ACCESS (access, batch) {
    for (; side != sides_end && events + side->before <= access; side++)
      next = add_side_access(&filter, side, next);
    uint64_t address = access->address, size = access->size;
    struct misses *charged = uncounted ? uncounted : &access->site->misses;
    if (unlikely(is_split(address, size, filter.line_size)))
      charged->splits++;
    if (!is_news(&filter, address, size, access->kind == EVENT_STORE))
      continue;
    *next = request_of(charged, address, size,
                       access->kind == EVENT_STORE ? REQUEST_WRITE : REQUEST_READ);
    next++->form |= (uint64_t)(access - events + 1) << FORM_TAG_SHIFT;
  }
  for (; side != sides_end; side++)
    next = add_side_access(&filter, side, next);
  state->events = events;
  level_run(&caches->levels[DEPTH_FIRST], requests, (size_t)(next - requests), threads_are_many);
  merge_fills(state, batch);
}
