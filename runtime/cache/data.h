/* D1. A line that it holds may own the windows of its addresses. An owned window collects the
 * line's stamps and dirtiness, and gives them back when it is lost. Whether probes may use it is up
 * to the caller, who sets its bounds.
 *
 * This is lean code. `is_usual` is always a constant, true only if caches->is_usual is. */
#ifndef RUNTIME_CACHE_DATA_H
#define RUNTIME_CACHE_DATA_H

#include "runtime/cache/caches.h"

/* Words of a window's `reserved`. */
enum { WINDOW_OWNER, WINDOW_DIRTY };

struct access {
  uint64_t address, size, clock;
  bool is_store;
};

ALWAYS_INLINE struct mprof_window *window_of(struct mprof_window *windows, uint64_t address) {
  return &windows[address / MPROF_WINDOW_SIZE % MPROF_WINDOW_COUNT];
}

ALWAYS_INLINE void window_close(struct mprof_window *window) {
  window->bounds[0].high = window->bounds[1].high = 0;
}

struct data_cache {
  struct caches *caches;
  bool is_usual;
};

ALWAYS_INLINE uint32_t data_shift(struct data_cache cache) {
  return cache.is_usual ? (uint32_t)__builtin_ctz(MPROF_WINDOW_SIZE) : cache.caches->data.shape.line_shift;
}

ALWAYS_INLINE enum policy data_policy(struct data_cache cache) {
  return cache.is_usual ? POLICY_LRU : cache.caches->data.shape.policy;
}

ALWAYS_INLINE struct first_set *data_set(struct data_cache cache, uint64_t line) {
  const struct first_level *level = &cache.caches->data;
  return cache.is_usual ? (struct first_set *)(level->sets + (line & (level->shape.sets - 1)) * level->shape.set_size)
                        : first_set_of(level, line);
}

/* The nth window of a way's line, if the line owns it. */
ALWAYS_INLINE struct mprof_window *owned_window(struct data_cache cache, const struct way *way, uint64_t n) {
  struct mprof_window *window =
      window_of(cache.caches->windows, ((way->tag - 1) << data_shift(cache)) + n * MPROF_WINDOW_SIZE);
  return window->reserved[WINDOW_OWNER] == way->tag && way->tag ? window : NULL;
}

ALWAYS_INLINE uint64_t windows_in_line(struct data_cache cache) {
  return ((UINT64_C(1) << data_shift(cache)) + MPROF_WINDOW_SIZE - 1) / MPROF_WINDOW_SIZE;
}

ALWAYS_INLINE uint64_t data_last_use(void *context, struct way *way) {
  struct data_cache cache = *(struct data_cache *)context;
  uint64_t stamp = 0;
  for (uint64_t n = 0; n < windows_in_line(cache); n++) {
    const struct mprof_window *window = owned_window(cache, way, n);
    stamp = window ? max_u64(stamp, window->stamp) : stamp;
  }
  return stamp;
}

ALWAYS_INLINE void take_back(struct mprof_window *window, struct way *way) {
  way->extra |= window->reserved[WINDOW_DIRTY];
  window->reserved[WINDOW_OWNER] = 0;
  window_close(window);
}

/* Returns whether the line had any. */
ALWAYS_INLINE bool take_back_windows(struct data_cache cache, struct way *way) {
  bool had_any = false;
  for (uint64_t n = 0; n < windows_in_line(cache); n++) {
    struct mprof_window *window = owned_window(cache, way, n);
    if (window)
      take_back(window, way);
    had_any |= window != NULL;
  }
  return had_any;
}

/* Takes a window away from its owner, which stays in the cache. */
ALWAYS_INLINE void data_displace(struct data_cache cache, struct mprof_window *window) {
  uint64_t line = window->reserved[WINDOW_OWNER] - 1;
  uint32_t ways = cache.caches->data.shape.ways;
  struct first_set *set = data_set(cache, line);
  struct way *way = first_find(set, ways, line);
  take_back(window, way);
  if (data_policy(cache) == POLICY_LRU && window->stamp > way->stamp)
    ring_raise(set, ways, way, window->stamp, window->stamp);
  set->displaced++;
}

/* One line's part in an access. */
struct line_touch {
  uint64_t address, stamp;
  bool dirties;
  /* Other lines of its set may have the same stamp, so the set must record their order now. */
  bool is_tied;
};

ALWAYS_INLINE struct way *data_fill(struct data_cache cache, struct first_set *set,
                                    struct line_touch touch, struct misses *charged) {
  struct caches *caches = cache.caches;
  uint32_t ways = caches->data.shape.ways, shift = data_shift(cache);
  struct way *victim = first_victim(set, ways, data_policy(cache), data_last_use, &cache);
  if (!take_back_windows(cache, victim) && victim->tag)
    set->displaced--;
  uint64_t evicted = (victim->tag - 1) << shift, line = touch.address >> shift;
  if (victim->extra) {
    charged->write_backs[DEPTH_FIRST]++;
    caches_request(caches, (struct request){charged, evicted, 1U << shift, REQUEST_WRITE_BACK, 0});
  }
  if (unlikely(caches->filled))
    caches->filled(&caches->outer, DEPTH_FIRST, line << shift, victim->tag ? evicted : UINT64_MAX);
  return first_fill(set, ways, data_policy(cache), victim, line, touch.stamp);
}

/* Returns whether the line was there. Afterwards it owns the window, unless a store passed it by. */
ALWAYS_INLINE bool data_touch(struct data_cache cache, struct line_touch touch, struct misses *charged) {
  const struct shape *shape = &cache.caches->data.shape;
  struct mprof_window *window = window_of(cache.caches->windows, touch.address);
  uint64_t line = touch.address >> data_shift(cache), owner = window->reserved[WINDOW_OWNER];
  if (owner == line + 1 && !touch.is_tied) {
    window->stamp = max_u64(window->stamp, touch.stamp);
    window->reserved[WINDOW_DIRTY] |= touch.dirties;
    return true;
  }
  if (unlikely(owner && owner != line + 1))
    data_displace(cache, window);

  struct first_set *set = data_set(cache, line);
  bool may_be_there = !cache.is_usual || set->displaced || owner == line + 1;
  struct way *way = may_be_there ? first_find(set, shape->ways, line) : NULL;
  bool hit = way;
  if (!hit && !cache.is_usual && touch.dirties && !shape->write_allocate)
    return false;
  if (data_policy(cache) == POLICY_PLRU && way != &set->ways[set->cursor])
    take_back_windows(cache, &set->ways[set->cursor]);
  if (!hit)
    way = data_fill(cache, set, touch, charged);
  else if (touch.is_tied || !cache.is_usual)
    way = first_hit(set, shape->ways, data_policy(cache), way, touch.stamp);

  if (owner == line + 1) {
    window->reserved[WINDOW_DIRTY] |= touch.dirties;
  } else {
    set->displaced -= hit;
    window_close(window);
    window->stamp = touch.stamp;
    window->reserved[WINDOW_OWNER] = line + 1;
    window->reserved[WINDOW_DIRTY] = way->extra | touch.dirties;
  }
  return hit;
}

ALWAYS_INLINE void data_pass_on(struct caches *caches, struct access access, uint64_t undirtied,
                                struct misses *charged) {
  charged->misses[DEPTH_FIRST]++;
  caches_request(caches, (struct request){charged, access.address, (uint32_t)access.size,
                                          access.is_store ? REQUEST_WRITE : REQUEST_READ, undirtied});
}

/* A whole access, in any number of lines. Returns whether it hit. */
bool data_access_anyhow(struct caches *caches, struct access access, bool is_tied, struct misses *charged);

/* Likewise, for an access that has a tick of the clock to itself. */
ALWAYS_INLINE bool data_access(struct caches *caches, struct access access, struct misses *charged) {
  if (unlikely(!caches->is_usual || access.address % MPROF_WINDOW_SIZE + access.size > MPROF_WINDOW_SIZE))
    return data_access_anyhow(caches, access, false, charged);
  struct line_touch touch = {access.address, access.clock, access.is_store, false};
  if (data_touch((struct data_cache){caches, true}, touch, charged))
    return true;
  data_pass_on(caches, access, 0, charged);
  return false;
}

/* Frees a window for another purpose. */
void data_disown(struct caches *caches, struct mprof_window *window);

#endif
