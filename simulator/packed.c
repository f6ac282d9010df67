#include "simulator/packed.h"

#include "arch/x86_64/packed_set.h"

enum { LINE_BITS = 6, KEY_BITS = 31, REGION_SHIFT = 32, LOOK_AHEAD = 16 };

/* Keys must tell apart all 47-bit addresses, or else cover so much that regions seldom clash. */
enum { SHARED_REACH_BITS = 48, PRIVATE_REACH_BITS = REGION_SHIFT + PACKED_REGION_BITS };

_Static_assert(1 << LINE_BITS == USUAL_LINE, "");
_Static_assert(REQUEST_WRITE &REQUEST_UPDATE & ~REQUEST_READ & WAY_DIRTY, "the kinds that dirty");

bool packed_suits(const struct cache_level *level) {
  const struct shape *shape = &level->storage.shape;
  if (shape->sets < SETS_IN_GROUP || level->filled || level->prefetches)
    return false;
  uint32_t reach = LINE_BITS + (uint32_t)__builtin_ctzll(shape->sets) + KEY_BITS;
  return shape->policy == POLICY_LRU && shape->write_allocate && shape->has_power_of_two_sets &&
         shape->ways <= 2 * LANES && shape->line_shift == LINE_BITS &&
         reach >= (level->depth == DEPTH_LL ? SHARED_REACH_BITS : PRIVATE_REACH_BITS) &&
         cpu_has_wide_vectors();
}

/* What a loop needs, kept where no store to a row can change it. */
struct packed {
  struct cache_level *level;
  char *sets;
  uint64_t way_size, oldest;
  uint32_t key_shift;
  /* Constants, for each of which the compiler makes a loop of its own. */
  uint32_t lanes;
  enum depth depth;
  bool is_contended;
};

ALWAYS_INLINE struct packed packed_of(struct cache_level *level, uint32_t lanes, enum depth depth,
                                      bool is_contended) {
  uint64_t way_size = level->storage.shape.sets << LINE_BITS;
  return (struct packed){level,
                         level->storage.sets,
                         way_size,
                         level->storage.shape.ways - 1,
                         (uint32_t)__builtin_ctzll(way_size),
                         lanes,
                         depth,
                         is_contended};
}

/* Keys and regions are those of the address a way further on, so that no key is 0. */
ALWAYS_INLINE uint32_t key_of(struct packed packed, uint64_t address) {
  return (uint32_t)((address + packed.way_size) >> packed.key_shift) << 1;
}

ALWAYS_INLINE uint32_t region_of(struct packed packed, uint64_t address) {
  return (uint32_t)((address + packed.way_size) >> REGION_SHIFT);
}

/* The one region that may use its low bits. At 0 that is always region 0, so elsewhere 0 is none.
 */
ALWAYS_INLINE uint32_t *owner_of(struct packed packed, uint32_t region) {
  return &packed.level->regions[region % (1U << PACKED_REGION_BITS)];
}

static bool claim_region(struct packed packed, uint64_t address) {
  uint32_t region = region_of(packed, address), *owner = owner_of(packed, region);
  if (!*owner && owner != packed.level->regions)
    *owner = region;
  return *owner == region;
}

/* The line that a way holds, in the set of another address. */
ALWAYS_INLINE uint64_t address_in(struct packed packed, uint32_t way, uint64_t neighbour) {
  uint64_t low = (uint64_t)(way >> 1) << packed.key_shift;
  uint64_t region = packed.depth == DEPTH_LL ? low >> REGION_SHIFT
                                             : *owner_of(packed, (uint32_t)(low >> REGION_SHIFT));
  return ((region << REGION_SHIFT | (uint32_t)low) - packed.way_size) |
         (neighbour & (packed.way_size - USUAL_LINE));
}

/* Backwards, as the wide ways take the same memory. */
static void widen(struct packed packed) {
  for (uint64_t index = packed.level->storage.shape.sets * packed.lanes; index--;) {
    uint32_t way = 0;
    __builtin_memcpy(&way, packed.sets + index * sizeof way, sizeof way);
    uint64_t line = address_in(packed, way, index / packed.lanes * USUAL_LINE) / USUAL_LINE;
    ((uint64_t *)packed.sets)[index] = way ? way_of_line(line) | (way & WAY_DIRTY) : 0;
  }
  packed.level->is_packed = false;
}

ALWAYS_INLINE uint32_t *row_of(struct packed packed, uint64_t address) {
  uint64_t offset = address & (packed.way_size - USUAL_LINE);
  return (uint32_t *)(packed.sets + offset / (USUAL_LINE / sizeof(uint32_t) / packed.lanes));
}

ALWAYS_INLINE struct lock *lock_for(struct packed packed, uint64_t address) {
  return lock_of(&packed.level->storage, (address & (packed.way_size - 1)) / USUAL_LINE);
}

ALWAYS_INLINE uint32_t *open_set(struct packed packed, uint64_t address) {
  if (packed.is_contended)
    lock_acquire(lock_for(packed, address));
  return row_of(packed, address);
}

ALWAYS_INLINE void close_set(struct packed packed, uint64_t address) {
  if (packed.is_contended)
    lock_release(lock_for(packed, address));
}

/* Another core is likely to own a contended set and its lock, so ask for ownership. */
VECTOR_INLINE void prefetch_set(struct packed packed, uint64_t address) {
  __builtin_prefetch(row_of(packed, address), 1);
  if (packed.is_contended)
    __builtin_prefetch(lock_for(packed, address), 1);
}

struct outcome {
  bool is_absent;
  uint32_t evicted; /* what a way held, or 0 */
};

ALWAYS_INLINE bool is_write_back(struct packed packed, uint32_t kind) {
  return packed.depth != DEPTH_FIRST && kind == REQUEST_WRITE_BACK;
}

VECTOR_INLINE struct outcome apply(struct packed packed, uint32_t *row, uint64_t address,
                                   uint32_t kind) {
  uint32_t key = key_of(packed, address),
           dirty = packed.depth == DEPTH_FIRST ? kind & WAY_DIRTY : 0;
  unsigned found = set_search(row, packed.lanes, key);
  if (is_write_back(packed, kind)) {
    if (found)
      row[(uint64_t)__builtin_ctzll(found)] |= WAY_DIRTY;
    return (struct outcome){.is_absent = !found};
  }
  if (found) {
    set_promote(row, packed.lanes, (uint64_t)__builtin_ctzll(found), dirty);
    return (struct outcome){0};
  }
  uint32_t evicted = row[packed.oldest];
  set_replace(row, packed.lanes, packed.oldest, key | dirty);
  return (struct outcome){.is_absent = true, .evicted = evicted};
}

__attribute__((noinline, cold)) static void tell_of_evictions(struct cache_level *level,
                                                              const struct misses *charged,
                                                              uint64_t address, uint64_t evicted,
                                                              uint64_t count) {
  for (uint64_t offset = 0; offset < count * USUAL_LINE; offset += USUAL_LINE)
    level->evicted(level, charged, address + offset, evicted + offset);
}

/* Counts an outcome for a run of lines, and adds at most two requests. LL passes on none. */
ALWAYS_INLINE struct request *settle(struct packed packed, struct request *passed,
                                     struct request run, uint64_t line_address,
                                     struct outcome outcome, uint64_t count) {
  if (unlikely(packed.level->evicted) && outcome.evicted)
    tell_of_evictions(packed.level, run.charged, line_address,
                      address_in(packed, outcome.evicted, line_address), count);
  if (outcome.evicted & WAY_DIRTY) {
    run.charged->write_backs[packed.depth] += count;
    struct request one = {run.charged, 0, simple_form(REQUEST_WRITE_BACK, USUAL_LINE)};
    if (packed.depth != DEPTH_LL)
      *passed++ = request_run(&one, address_in(packed, outcome.evicted, line_address), count);
  }
  if (!outcome.is_absent)
    return passed;
  if (!is_write_back(packed, request_kind(&run)))
    run.charged->misses[packed.depth] += count;
  if (packed.depth != DEPTH_LL)
    *passed++ = run;
  return passed;
}

/* Whether run_simple can run it. */
ALWAYS_INLINE bool is_easy(struct packed packed, const struct request *request) {
  uint32_t region = region_of(packed, request->address);
  return request_is_simple(request) &&
         (packed.depth == DEPTH_LL || *owner_of(packed, region) == region);
}

/* Returns the first request that it did not run. */
VECTOR_INLINE const struct request *run_simple(struct packed packed, const struct request *request,
                                               const struct request *end) {
  struct request *passed = packed.level->passed + packed.level->passed_count;
  for (; request != end && likely(is_easy(packed, request)); request++) {
    uint64_t address = request->address;
    if (packed.depth == DEPTH_LL && end - request > LOOK_AHEAD)
      prefetch_set(packed, request[LOOK_AHEAD].address);
    if (packed.depth == DEPTH_FIRST && unlikely(request_kind(request) == REQUEST_FETCH)) {
      *passed++ = *request;
      continue;
    }
    struct outcome outcome =
        apply(packed, open_set(packed, address), address, request_kind(request));
    close_set(packed, address);
    if (outcome.is_absent)
      passed = settle(packed, passed, *request, address, outcome, 1);
  }
  packed.level->passed_count = (size_t)(passed - packed.level->passed);
  return request;
}

/* Runs the first of `*count` lines, and as many after it as have sets just like its own. */
VECTOR_INLINE struct outcome apply_alike(struct packed packed, uint64_t address, uint32_t kind,
                                         uint64_t *count) {
  uint32_t *first = open_set(packed, address), *row = first + packed.lanes;
  uint32_t *end =
      first + packed.lanes * min_u64(*count, SETS_IN_GROUP - address / USUAL_LINE % SETS_IN_GROUP);
  struct packed_set before = set_load(first, packed.lanes);
  struct outcome outcome = apply(packed, first, address, kind);
  struct packed_set after = set_load(first, packed.lanes);
  for (; row != end && set_equals(set_load(row, packed.lanes), before, packed.lanes);
       row += packed.lanes)
    set_store(row, packed.lanes, after);
  close_set(packed, address);
  *count = (uint64_t)(row - first) / packed.lanes;
  return outcome;
}

/* Where accesses straddle lines, all but the first begin in the line that was just touched. */
VECTOR_INLINE void run_any(struct packed packed, const struct request *request, bool is_contended) {
  struct cache_level *level = packed.level;
  uint64_t address = request->address, beyond = request->form & FORM_STRADDLES ? USUAL_LINE : 0;
  struct request *passed = level->passed + level->passed_count;
  for (uint64_t left = request_count(request), count = 0; left; left -= count) {
    if (packed.depth != DEPTH_LL && passed + 3 > level->passed + PASSED_REQUESTS) {
      level->passed_count = (size_t)(passed - level->passed);
      level_pass_on(level, is_contended);
      passed = level->passed;
    }
    struct outcome before = {0};
    if (beyond && address == request->address) {
      before = apply(packed, open_set(packed, address), address, request_kind(request));
      close_set(packed, address);
      passed =
          settle(packed, passed, *request, address, (struct outcome){.evicted = before.evicted}, 1);
    }
    count = before.is_absent ? 1 : left;
    struct outcome outcome = apply_alike(packed, address + beyond, request_kind(request), &count);
    outcome.is_absent |= before.is_absent;
    passed = settle(packed, passed, request_run(request, address, count), address + beyond, outcome,
                    count);
    address += count * USUAL_LINE;
  }
  level->passed_count = (size_t)(passed - level->passed);
}

static void evict(struct packed packed, const struct request *request, bool is_contended) {
  struct cache_level *level = packed.level;
  packed.is_contended = is_contended && packed.depth == DEPTH_LL;
  uint32_t *row = open_set(packed, request->address), key = key_of(packed, request->address);
  uint64_t way = 0;
  while (way <= packed.oldest && (row[way] & ~(uint32_t)WAY_DIRTY) != key)
    way++;
  if (way <= packed.oldest) {
    request->charged->write_backs[packed.depth] += row[way] & WAY_DIRTY;
    for (; way < packed.oldest; way++)
      row[way] = row[way + 1];
    row[way] = 0;
  }
  close_set(packed, request->address);
  if (level->passed_count == PASSED_REQUESTS)
    level_pass_on(level, is_contended);
  level->passed[level->passed_count++] = *request;
}

/* Each of these is a function of its own, so that its loop has all the registers. */
struct variant {
  const struct request *(*run_simple)(struct cache_level *level, const struct request *request,
                                      const struct request *end);
  void (*run_any)(struct cache_level *level, const struct request *request, bool is_contended);
};

#define VARIANT(name, lanes, depth, locks)                                                         \
  WIDE_VECTORS static const struct request *name##_simple(                                         \
      struct cache_level *level, const struct request *request, const struct request *end) {       \
    return run_simple(packed_of(level, lanes, depth, locks), request, end);                        \
  }                                                                                                \
  WIDE_VECTORS static void name##_any(struct cache_level *level, const struct request *request,    \
                                      bool is_contended) {                                         \
    run_any(packed_of(level, lanes, depth, locks), request, is_contended);                         \
  }                                                                                                \
  static const struct variant name = {name##_simple, name##_any};
#define VARIANTS(name, depth, locks)                                                               \
  VARIANT(name##_8, LANES, depth, locks)                                                           \
  VARIANT(name##_16, 2 * LANES, depth, locks)

VARIANTS(first, DEPTH_FIRST, false)
VARIANTS(second, DEPTH_L2, false)
VARIANTS(last, DEPTH_LL, false)
VARIANTS(locked, DEPTH_LL, true)

const struct request *packed_run(struct cache_level *level, const struct request *request,
                                 const struct request *end, bool is_contended) {
  static const struct variant *const variants[][2] = {
      {&first_8, &first_16}, {&second_8, &second_16}, {&last_8, &last_16}, {&locked_8, &locked_16}};
  bool is_shared = level->depth == DEPTH_LL, is_long = level->storage.shape.ways > LANES;
  const struct variant *variant = variants[level->depth + (is_shared && is_contended)][is_long];
  struct packed packed = packed_of(level, LANES << is_long, level->depth, false);
  while (request != end) {
    if (!is_easy(packed, request)) {
      uint64_t last =
          request->address + (request_count(request) - 1) * USUAL_LINE + request_size(request) - 1;
      if (!is_shared && !(claim_region(packed, request->address) && claim_region(packed, last))) {
        widen(packed);
        break;
      }
      if (request_kind(request) == REQUEST_EVICT)
        evict(packed, request++, is_contended);
      else if (!request_is_simple(request))
        variant->run_any(level, request++, is_contended);
      continue;
    }
    if (level->passed_count > PASSED_REQUESTS / 2)
      level_pass_on(level, is_contended);
    size_t room = (PASSED_REQUESTS - level->passed_count) / 2;
    request = variant->run_simple(level, request, request + min_u64(room, (size_t)(end - request)));
  }
  return request;
}
