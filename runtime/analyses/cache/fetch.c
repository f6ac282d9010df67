#include "runtime/analyses/cache/fetch.h"

#include "runtime/model/gate.h"

/* Arms the block of the listener at `link`, and takes it from its list. */
static void drop_listener(struct caches *caches, uint32_t *link) {
  uint32_t index = *link;
  struct listener *listener = &caches->listeners[index];
  gate_arm(&listener->cell->gate);
  *link = listener->next;
  listener->next = caches->free_listener;
  caches->free_listener = index;
}

/* Returns the latest stamp of any. */
static uint64_t drop_listeners(struct caches *caches, struct way *way) {
  uint64_t latest = 0;
  while (way->listeners) {
    latest = max_u64(latest, caches->listeners[way->listeners].cell->stamp);
    drop_listener(caches, &way->listeners);
  }
  return latest;
}

/* A line's blocks may have run in any number of contexts. So those that have been idle are dropped
 * on the way, and one that was late enough is tried first next time. */
static uint64_t last_use(void *context, struct way *way, uint64_t enough) {
  struct caches *caches = context;
  uint64_t latest = 0;
  for (uint32_t *link = &way->listeners, index; (index = *link);) {
    struct listener *listener = &caches->listeners[index];
    uint64_t stamp = listener->cell->stamp;
    if (stamp > enough) {
      *link = listener->next;
      listener->next = way->listeners;
      way->listeners = index;
      return stamp;
    }
    latest = max_u64(latest, stamp);
    if (stamp < way->stamp)
      drop_listener(caches, link);
    else
      link = &listener->next;
  }
  return latest;
}

void fetch_drop_listeners(struct caches *caches) {
  const struct code_cache *level = &caches->code;
  if (!caches->used_listeners)
    return;
  for (uint64_t index = 0; index < level->shape.sets; index++) {
    struct code_set *set = code_set_of(level, index);
    for (struct way *way = set->ways; way != set->ways + level->shape.ways;) {
      if (!way->listeners) {
        way++;
        continue;
      }
      uint64_t stamp = drop_listeners(caches, way);
      if (level->shape.policy == POLICY_LRU && stamp > way->stamp) {
        ring_raise(set, level->shape.ways, way, stamp, stamp);
        way = set->ways; /* they have moved */
      }
    }
  }
  caches->free_listener = caches->used_listeners = 0;
}

static bool listen(struct caches *caches, struct way *way, struct mprof_block_cell *cell) {
  if (way->listeners && caches->listeners[way->listeners].cell == cell)
    return true;
  uint32_t index = caches->free_listener;
  if (index)
    caches->free_listener = caches->listeners[index].next;
  else if (caches->used_listeners + 1 < LISTENER_COUNT)
    index = ++caches->used_listeners;
  else
    return false;
  caches->listeners[index] = (struct listener){cell, way->listeners};
  way->listeners = index;
  return true;
}

/* Returns the line's way, or NULL if there is no I1. */
static struct way *fetch_line(struct caches *caches, const struct fetch *fetch, uint64_t line,
                              uint32_t shift) {
  const struct shape *shape = &caches->code.shape;
  struct way *way = NULL;
  if (shape->sets) {
    struct code_set *set = code_set_of(&caches->code, line);
    way = set_find(set, shape->ways, line);
    if (shape->policy == POLICY_PLRU && way != &set->ways[set->cursor])
      drop_listeners(caches, &set->ways[set->cursor]);
    if (way)
      return set_hit(set, shape->ways, shape->policy, way, fetch->clock);
    /* Several of these will be needed, and are unlikely to be in the real cache. */
    for (const struct way *each = set->ways; each != set->ways + shape->ways; each++)
      __builtin_prefetch(caches->listeners[each->listeners].cell);
    way = set_victim(set, shape->ways, shape->policy, last_use, caches);
    drop_listeners(caches, way);
    way = set_fill(set, shape->ways, shape->policy, way, line, fetch->clock);
  }
  DEBUG_CHECK(IS_HOOK_SAFE(fetch->charged));
  struct misses *charged = fetch->charged(fetch);
  charged->misses[DEPTH_FIRST]++;
  caches_request(caches, request_of(charged, line << shift, 1U << shift, REQUEST_FETCH));
  return way;
}

static uint32_t fetch_shift(const struct caches *caches) {
  if (caches->code.sets)
    return caches->code.shape.line_shift;
  return caches->levels[DEPTH_FIRST].next
             ? caches->levels[DEPTH_FIRST].next->storage.shape.line_shift
             : 0;
}

/* A block has one stamp, so that cannot order two of its lines in one set. */
static bool has_lines_in_one_set(const struct caches *caches, const struct fetch *fetch) {
  enum { MOST_LINES = 16 };
  const struct shape *shape = &caches->code.shape;
  const struct mprof_span *spans = fetch->spans, *last = &spans[fetch->span_count - 1];
  uint64_t low = (fetch->function + spans->offset) >> shape->line_shift;
  if (((fetch->function + last->offset + last->size - 1) >> shape->line_shift) - low < shape->sets)
    return false;
  uint64_t lines[MOST_LINES], count = 0;
  for (const struct mprof_span *span = spans; span <= last; span++) {
    uint64_t start = fetch->function + span->offset;
    for (uint64_t line = start >> shape->line_shift;
         line <= (start + span->size - 1) >> shape->line_shift; line++) {
      for (uint64_t earlier = 0; earlier < count; earlier++)
        if (lines[earlier] != line && shape_set(shape, line - lines[earlier]) == 0)
          return true;
      if (count == MOST_LINES)
        return true;
      lines[count++] = line;
    }
  }
  return false;
}

bool fetch_block(struct caches *caches, const struct fetch *fetch) {
  uint32_t shift = fetch_shift(caches);
  if (!fetch->span_count || !shift)
    return fetch->would_listen;
  bool listens = fetch->would_listen && caches->code.sets && !has_lines_in_one_set(caches, fetch);
  bool is_full = false;
  uint64_t previous = UINT64_MAX;
  for (const struct mprof_span *span = fetch->spans; span != fetch->spans + fetch->span_count;
       span++) {
    uint64_t start = fetch->function + span->offset;
    for (uint64_t line = start >> shift; line <= (start + span->size - 1) >> shift; line++) {
      if (line == previous)
        continue;
      previous = line;
      struct way *way = fetch_line(caches, fetch, line, shift);
      is_full |= listens && !listen(caches, way, fetch->cell);
    }
  }
  if (is_full)
    fetch_drop_listeners(caches);
  return listens && !is_full;
}
