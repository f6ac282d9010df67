#include "runtime/cache/outer.h"

#include "runtime/cache/plru.h"

enum { PAGE_SHIFT = 12, PREFETCH_STREAK = 2, PREFETCH_DISTANCE = 5, LOOK_AHEAD = 12 };

/* Beyond its ways a set has the next victim under round-robin, or the tree under PLRU. */
bool outer_level_start(struct outer_level *level, const struct geometry *geometry, bool is_shared) {
  *level = (struct outer_level){.shape = shape_of(geometry)};
  struct shape *shape = &level->shape;
  if (!shape->sets)
    return true;
  size_t extra = shape->policy == POLICY_LRU ? 0 : max_u64(shape->ways, sizeof(uint64_t));
  shape->set_size = align_up(shape->ways * sizeof(uint64_t) + extra, LRU_ROW_MULTIPLE * sizeof(uint64_t));
  level->sets = pages_allocate(shape->sets * shape->set_size);
  level->locks = is_shared ? pages_allocate(shape->sets * sizeof *level->locks) : NULL;
  return level->sets && (level->locks || !is_shared);
}

void outer_level_release(struct outer_level *level) {
  pages_release(level->sets, level->shape.sets * level->shape.set_size);
  pages_release(level->locks, level->shape.sets * sizeof *level->locks);
  *level = (struct outer_level){0};
}

ALWAYS_INLINE uint64_t tag_of(uint64_t line) { return (line + 1) << 1; }
ALWAYS_INLINE bool holds(uint64_t way, uint64_t tag) { return (way & ~(uint64_t)WAY_DIRTY) == tag; }

ALWAYS_INLINE uint64_t *find(uint64_t *row, uint32_t ways, uint64_t tag) {
  for (uint64_t *way = row; way != row + ways; way++)
    if (holds(*way, tag))
      return way;
  return NULL;
}

/* A run of requests. Being constant, the flags let the compiler make a plain case for itself. */
struct run {
  struct outer *outer;
  bool is_contended;
  bool is_plain; /* LRU, write-allocate, and no prefetcher or listener */
};

ALWAYS_INLINE uint64_t *open_set(struct run run, const struct outer_level *level, uint64_t set) {
  if (run.is_contended && level->locks)
    lock_acquire(&level->locks[set]);
  return (uint64_t *)(level->sets + set * level->shape.set_size);
}

ALWAYS_INLINE void close_set(struct run run, const struct outer_level *level, uint64_t set) {
  if (run.is_contended && level->locks)
    lock_release(&level->locks[set]);
}

/* Dirties bytes in the first level, from `depth` on, that holds them. It changes no order. */
static void write_back(struct run run, enum depth depth, uint64_t address, uint64_t size) {
  while (depth < DEPTH_COUNT && !run.outer->levels[depth].sets)
    depth++;
  if (depth == DEPTH_COUNT)
    return;
  const struct outer_level *level = &run.outer->levels[depth];
  uint64_t piece = min_u64(size, UINT64_C(1) << level->shape.line_shift);
  for (uint64_t at = address; at < address + size; at += piece) {
    uint64_t line = at >> level->shape.line_shift, set = shape_set(&level->shape, line);
    uint64_t *way = find(open_set(run, level, set), level->shape.ways, tag_of(line));
    if (way)
      *way |= WAY_DIRTY;
    close_set(run, level, set);
    if (!way)
      write_back(run, depth + 1, at, piece);
  }
}

/* The way to use for a tag under the policies whose ways stay in place. */
static uint64_t *choose_way(const struct shape *shape, uint64_t *row, uint64_t tag) {
  uint64_t *way = find(row, shape->ways, tag), *extra = row + shape->ways;
  if (shape->policy == POLICY_ROUND_ROBIN) {
    if (!way) {
      way = row + *extra;
      *extra = (*extra + 1) % shape->ways;
    }
    return way;
  }
  if (!way) {
    way = row + plru_victim((uint8_t *)extra, shape->ways);
    uint64_t *empty = *way ? find(row, shape->ways, 0) : NULL;
    way = empty ? empty : way;
  }
  plru_touch((uint8_t *)extra, shape->ways, (uint32_t)(way - row));
  return way;
}

/* Makes the line the newest, fetching it if need be, and returns what its way held before. */
ALWAYS_INLINE uint64_t reference(struct run run, const struct shape *shape, uint64_t *row,
                                 uint64_t tag, bool dirties) {
  uint64_t *way = row, old = *row;
  if (!run.is_plain && shape->policy != POLICY_LRU) {
    way = choose_way(shape, row, tag);
    old = *way;
  } else if (!holds(old, tag)) {
    old = run.outer->kernel(row, shape->ways, tag);
  }
  *way = (holds(old, tag) ? old : tag) | dirties;
  return old;
}

enum touch { TOUCH_READ, TOUCH_WRITE, TOUCH_PREFETCH };

/* Returns whether the line was there. */
ALWAYS_INLINE bool touch(struct run run, enum depth depth, uint64_t line, enum touch how,
                         bool dirties, struct misses *charged) {
  const struct outer_level *level = &run.outer->levels[depth];
  const struct shape *shape = &level->shape;
  uint64_t set = shape_set(shape, line), tag = tag_of(line), *row = open_set(run, level, set);
  bool passes_by = !run.is_plain && how == TOUCH_WRITE && !shape->write_allocate &&
                   !find(row, shape->ways, tag);
  uint64_t old = passes_by ? 0 : reference(run, shape, row, tag, dirties);
  close_set(run, level, set);
  if (holds(old, tag) || passes_by)
    return !passes_by;

  uint64_t evicted = old ? ((old >> 1) - 1) << shape->line_shift : UINT64_MAX;
  if (old & WAY_DIRTY) {
    charged->write_backs[depth]++;
    if (depth != DEPTH_LL)
      write_back(run, DEPTH_LL, evicted, UINT64_C(1) << shape->line_shift);
  }
  if (!run.is_plain && run.outer->filled && how != TOUCH_PREFETCH)
    run.outer->filled(run.outer, depth, line << shape->line_shift, evicted);
  return false;
}

static void prefetch(struct run run, const struct request *request) {
  uint64_t line = request->address >> run.outer->levels[DEPTH_LL].shape.line_shift;
  struct prefetch_slot *slot = &run.outer->slots[(request->address >> PAGE_SHIFT) % PREFETCH_SLOTS];
  int64_t step = slot->tag ? (int64_t)(line + 1 - slot->tag) : INT64_MAX;
  if (!step)
    return;
  slot->tag = line + 1;
  slot->streak = (step == 1 || step == -1) && slot->streak * step >= 0 ? slot->streak + step : 0;
  if (slot->streak >= PREFETCH_STREAK || slot->streak <= -PREFETCH_STREAK)
    touch(run, DEPTH_LL, line + (uint64_t)(step * PREFETCH_DISTANCE), TOUCH_PREFETCH, false,
          request->charged);
}

/* Returns whether every line of the request was there, and strikes off the bytes that it dirties. */
ALWAYS_INLINE bool look_up(struct run run, enum depth depth, const struct request *request,
                           uint64_t *undirtied) {
  const struct shape *shape = &run.outer->levels[depth].shape;
  uint64_t line = request->address >> shape->line_shift;
  uint64_t last = (request->address + request->size - 1) >> shape->line_shift;
  enum touch how = request->kind == REQUEST_WRITE ? TOUCH_WRITE : TOUCH_READ;
  bool all_hit = true;
  uint64_t offered = *undirtied, left = 0;
  do {
    uint64_t bytes =
        unlikely(offered) ? offered & bytes_in_line(request->address, request->size, line, shape->line_shift) : 0;
    bool hit = touch(run, depth, line, how, bytes, request->charged);
    left |= hit || shape->write_allocate ? 0 : bytes;
    all_hit &= hit;
  } while (unlikely(line++ != last));
  *undirtied = left;
  request->charged->misses[depth] += !all_hit;
  return all_hit;
}

ALWAYS_INLINE unsigned run_requests(struct run run, const struct request *requests, size_t count) {
  const struct outer_level *l2 = &run.outer->levels[DEPTH_L2], *ll = &run.outer->levels[DEPTH_LL];
  unsigned missed = 0;
  for (const struct request *request = requests; request != requests + count; request++) {
    /* LL's tags are too large for the real caches. */
    if (request + LOOK_AHEAD < requests + count && ll->sets) {
      uint64_t set = shape_set(&ll->shape, request[LOOK_AHEAD].address >> ll->shape.line_shift);
      __builtin_prefetch(ll->sets + set * ll->shape.set_size, 1);
    }
    if (request->kind == REQUEST_WRITE_BACK) {
      write_back(run, DEPTH_L2, request->address, request->size);
      continue;
    }
    uint64_t undirtied = request->undirtied;
    if (l2->sets) {
      if (look_up(run, DEPTH_L2, request, &undirtied))
        continue;
      missed |= 1U << DEPTH_L2;
    }
    if (!ll->sets)
      continue;
    if (!run.is_plain && run.outer->prefetches)
      prefetch(run, request);
    if (!look_up(run, DEPTH_LL, request, &undirtied))
      missed |= 1U << DEPTH_LL;
  }
  return missed;
}

static bool is_plain(const struct outer_level *level) {
  return !level->sets || (level->shape.policy == POLICY_LRU && level->shape.write_allocate);
}

unsigned outer_run(struct outer *outer, const struct request *requests, size_t count,
                   bool is_contended) {
  if (outer->prefetches || outer->filled || !is_plain(&outer->levels[DEPTH_L2]) ||
      !is_plain(&outer->levels[DEPTH_LL]))
    return run_requests((struct run){outer, is_contended, false}, requests, count);
  return is_contended ? run_requests((struct run){outer, true, true}, requests, count)
                      : run_requests((struct run){outer, false, true}, requests, count);
}
