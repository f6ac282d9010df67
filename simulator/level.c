/* A level of any geometry and policy. Each way is a word, as in lru.h. */
#include "simulator/level.h"

#include "simulator/packed.h"
#include "simulator/plru.h"

enum { PAGE_SHIFT = 12, PREFETCH_STREAK = 2, PREFETCH_DISTANCE = 5, LOOK_AHEAD = 12 };

static size_t size_of_locks(const struct level_storage *storage) {
  return (storage->shape.sets / SETS_IN_GROUP + 1) * sizeof *storage->locks;
}

/* LL is visited at random, so it is worth huge pages. */
static size_t size_of_sets(const struct shape *shape, bool is_shared) {
  return align_up(shape->sets * shape->set_size, is_shared ? HUGE_PAGE : 1);
}

/* Beyond its ways a set has the next victim under round-robin, or the tree under PLRU. */
bool storage_start(struct level_storage *storage, const struct geometry *geometry, bool is_shared) {
  *storage = (struct level_storage){.shape = shape_of(geometry)};
  struct shape *shape = &storage->shape;
  if (!shape->sets)
    return true;
  size_t extra = shape->policy == POLICY_LRU ? 0 : max_u64(shape->ways, sizeof(uint64_t));
  shape->set_size =
      align_up(shape->ways * sizeof(uint64_t) + extra, LRU_ROW_MULTIPLE * sizeof(uint64_t));
  storage->sets = pages_allocate(size_of_sets(shape, is_shared));
  storage->locks = is_shared ? pages_allocate(size_of_locks(storage)) : NULL;
  return storage->sets && (storage->locks || !is_shared);
}

void storage_release(struct level_storage *storage) {
  pages_release(storage->sets, size_of_sets(&storage->shape, storage->locks));
  pages_release(storage->locks, size_of_locks(storage));
  *storage = (struct level_storage){0};
}

struct level_call {
  struct cache_level *level;
  bool is_contended;
};

static void pass(struct level_call call, struct request request) {
  if (call.level->passed_count == PASSED_REQUESTS)
    level_pass_on(call.level, call.is_contended);
  call.level->passed[call.level->passed_count++] = request;
}

/* Passes on the part of a request that lies in a line, to be made dirty further out. */
static void pass_dirty_part(struct level_call call, const struct request *request, uint64_t line,
                            uint32_t shift) {
  uint64_t from = max_u64(request->address, line << shift);
  uint64_t to = min_u64(request->address + request_size(request), (line + 1) << shift);
  pass(call, request_of(request->charged, from, to - from, REQUEST_WRITE_BACK));
}

ALWAYS_INLINE uint64_t *open_set(struct level_call call, uint64_t set) {
  const struct level_storage *storage = &call.level->storage;
  if (call.is_contended && storage->locks)
    lock_acquire(lock_of(storage, set));
  return (uint64_t *)(storage->sets + set * storage->shape.set_size);
}

ALWAYS_INLINE void close_set(struct level_call call, uint64_t set) {
  if (call.is_contended && call.level->storage.locks)
    lock_release(lock_of(&call.level->storage, set));
}

ALWAYS_INLINE bool holds(uint64_t way, uint64_t tag) { return (way & ~(uint64_t)WAY_DIRTY) == tag; }

ALWAYS_INLINE uint64_t *find(uint64_t *row, uint32_t ways, uint64_t tag) {
  for (uint64_t *way = row; way != row + ways; way++)
    if (holds(*way, tag))
      return way;
  return NULL;
}

/* Dirties the lines that are here, and passes on the rest. */
static void write_back(struct level_call call, const struct request *request) {
  const struct shape *shape = &call.level->storage.shape;
  uint64_t last = (request->address + request_size(request) - 1) >> shape->line_shift;
  for (uint64_t line = request->address >> shape->line_shift; line <= last; line++) {
    uint64_t set = shape_set(shape, line);
    uint64_t *way = find(open_set(call, set), shape->ways, way_of_line(line));
    if (way)
      *way |= WAY_DIRTY;
    close_set(call, set);
    if (!way)
      pass_dirty_part(call, request, line, shape->line_shift);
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
ALWAYS_INLINE uint64_t reference(const struct cache_level *level, uint64_t *row, uint64_t tag,
                                 bool dirties) {
  uint64_t *way = row, old = *row;
  if (level->storage.shape.policy != POLICY_LRU) {
    way = choose_way(&level->storage.shape, row, tag);
    old = *way;
  } else if (!holds(old, tag)) {
    old = level->kernel(row, level->storage.shape.ways, tag);
  }
  *way = (holds(old, tag) ? old : tag) | dirties;
  return old;
}

struct visit {
  bool allocates, dirties, is_prefetch;
};

/* Returns whether the line was there. */
ALWAYS_INLINE bool visit_line(struct level_call call, uint64_t line, struct visit how,
                              const struct request *request) {
  struct cache_level *level = call.level;
  const struct shape *shape = &level->storage.shape;
  uint64_t set = shape_set(shape, line), tag = way_of_line(line), *row = open_set(call, set);
  bool passes_by = !how.allocates && !find(row, shape->ways, tag);
  uint64_t old = passes_by ? 0 : reference(level, row, tag, how.dirties);
  close_set(call, set);
  if (passes_by && level->filled)
    level->filled(level, request, UINT64_MAX, UINT64_MAX);
  if (holds(old, tag) || passes_by)
    return !passes_by;

  struct misses *charged = request->charged;
  uint64_t evicted = old ? line_of_way(old) << shape->line_shift : UINT64_MAX;
  if (old & WAY_DIRTY) {
    charged->write_backs[level->depth]++;
    pass(call, request_of(charged, evicted, 1U << shape->line_shift, REQUEST_WRITE_BACK));
  }
  if (level->evicted && old)
    level->evicted(level, charged, line << shape->line_shift, evicted);
  if (level->filled && !how.is_prefetch)
    level->filled(level, request, line << shape->line_shift, evicted);
  return false;
}

static void prefetch(struct level_call call, const struct request *request) {
  uint64_t line = request->address >> call.level->storage.shape.line_shift;
  struct prefetch_slot *slot =
      &call.level->slots[(request->address >> PAGE_SHIFT) % PREFETCH_SLOTS];
  int64_t step = slot->tag ? (int64_t)(line + 1 - slot->tag) : INT64_MAX;
  if (!step)
    return;
  slot->tag = line + 1;
  slot->streak = (step == 1 || step == -1) && slot->streak * step >= 0 ? slot->streak + step : 0;
  if (slot->streak >= PREFETCH_STREAK || slot->streak <= -PREFETCH_STREAK)
    visit_line(call, line + (uint64_t)(step * PREFETCH_DISTANCE),
               (struct visit){.allocates = true, .is_prefetch = true}, request);
}

/* Only D1 is dirtied by a store itself. What it does not take follows as a write-back. */
static void look_up(struct level_call call, const struct request *request) {
  const struct cache_level *level = call.level;
  const struct shape *shape = &level->storage.shape;
  struct visit how = {.allocates = shape->write_allocate || request_kind(request) != REQUEST_WRITE,
                      .dirties =
                          level->depth == DEPTH_FIRST && request_kind(request) != REQUEST_READ};
  uint64_t first = request->address >> shape->line_shift;
  uint64_t last = (request->address + request_size(request) - 1) >> shape->line_shift;
  bool all_hit = true;
  for (uint64_t line = first; line <= last; line++)
    all_hit &= visit_line(call, line, how, request);
  if (all_hit)
    return;
  request->charged->misses[level->depth]++;
  pass(call, *request);
  if (how.dirties && !how.allocates)
    write_back(call, request);
}

static void evict(struct level_call call, const struct request *request) {
  const struct shape *shape = &call.level->storage.shape;
  uint64_t line = request->address >> shape->line_shift, set = shape_set(shape, line);
  uint64_t *row = open_set(call, set), *way = find(row, shape->ways, way_of_line(line));
  if (way) {
    request->charged->write_backs[call.level->depth] += *way & WAY_DIRTY;
    for (; shape->policy == POLICY_LRU && way != row + shape->ways - 1; way++)
      way[0] = way[1];
    *way = 0;
  }
  close_set(call, set);
}

/* In place of a D1 that is off. */
static void pass_by(struct level_call call, const struct request *request) {
  request->charged->misses[DEPTH_FIRST]++;
  pass(call, *request);
  if (request_kind(request) == REQUEST_READ || !call.level->next)
    return;
  uint32_t shift = call.level->next->storage.shape.line_shift;
  uint64_t last = (request->address + request_size(request) - 1) >> shift;
  for (uint64_t line = request->address >> shift; line <= last; line++)
    pass_dirty_part(call, request, line, shift);
}

static void run_one(struct level_call call, const struct request *request) {
  const struct cache_level *level = call.level;
  if (request_kind(request) == REQUEST_FETCH && level->depth == DEPTH_FIRST) {
    pass(call, *request);
  } else if (request_kind(request) == REQUEST_EVICT) {
    if (level->storage.sets)
      evict(call, request);
    pass(call, *request);
  } else if (!level->storage.sets) {
    pass_by(call, request);
  } else if (request_kind(request) == REQUEST_WRITE_BACK) {
    write_back(call, request);
  } else {
    if (level->prefetches)
      prefetch(call, request);
    look_up(call, request);
  }
}

static void run_wide(struct level_call call, const struct request *request,
                     const struct request *end) {
  const struct level_storage *storage = &call.level->storage;
  for (; request != end; request++) {
    /* LL's tags are too large for the real caches. */
    if (call.level->depth == DEPTH_LL && end - request > LOOK_AHEAD) {
      uint64_t set =
          shape_set(&storage->shape, request[LOOK_AHEAD].address >> storage->shape.line_shift);
      __builtin_prefetch(storage->sets + set * storage->shape.set_size, 1);
    }
    struct request one = request_run(request, request->address, 1);
    for (uint64_t left = request_count(request); left; left--, one.address += USUAL_LINE)
      run_one(call, &one);
  }
}

void level_run(struct cache_level *level, const struct request *requests, size_t count,
               bool is_contended) {
  const struct request *end = requests + count;
  if (level->is_packed)
    requests = packed_run(level, requests, end, is_contended);
  if (requests != end)
    run_wide((struct level_call){level, is_contended}, requests, end);
  level_pass_on(level, is_contended);
}

void level_pass_on(struct cache_level *level, bool is_contended) {
  if (level->next && level->passed_count)
    level_run(level->next, level->passed, level->passed_count, is_contended);
  level->passed_count = 0;
}
