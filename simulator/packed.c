#include "simulator/packed.h"

#include "arch/x86_64/packed_set.h"
#include "simulator/packed_ways.h"
#include "simulator/turned.h"

enum { KEY_BITS = 31, LOOK_AHEAD = 16 };

/* Keys must tell apart all addresses, or else cover so much that regions seldom clash. */
enum {
  SHARED_REACH_BITS = ADDRESS_BITS + 1,
  PRIVATE_REACH_BITS = REGION_SHIFT + PACKED_REGION_BITS
};

_Static_assert(REQUEST_WRITE &REQUEST_UPDATE & ~REQUEST_READ & WAY_DIRTY, "the kinds that dirty");

bool packed_suits(const struct cache_level *level) {
  const struct shape *shape = &level->storage.shape;
  bool is_shared = level->depth == DEPTH_LL;
  uint64_t reach = is_shared ? SHARED_REACH_BITS : PRIVATE_REACH_BITS;
  bool has_suitable_sets =
      shape->sets >= max_u64(SETS_IN_GROUP, UINT64_C(1) << (reach - KEY_BITS - LINE_BITS)) &&
      shape->sets % SETS_IN_GROUP == 0 &&
      (is_shared ? shape->sets <= UINT64_MAX / MAPPABLE_LINES : shape->has_power_of_two_sets);
  return has_suitable_sets && shape->policy == POLICY_LRU && shape->write_allocate &&
         shape->ways <= 2 * LANES && shape->line_shift == LINE_BITS && !level->prefetches &&
         cpu_has_wide_vectors();
}

/* Backwards, as the wide ways take the same memory. */
static void widen(struct packed packed) {
  for (uint64_t index = packed.set_count * packed.lanes; index--;) {
    uint32_t way = 0;
    __builtin_memcpy(&way, packed.sets + index * sizeof way, sizeof way);
    uint64_t line = address_in(packed, way, index / packed.lanes) / USUAL_LINE;
    ((uint64_t *)packed.sets)[index] = way ? way_of_line(line) | (way & WAY_DIRTY) : 0;
  }
  packed.level->is_packed = false;
}

/* Another core is likely to own a contended set and its lock, so ask for ownership. */
VECTOR_INLINE void prefetch_set(struct packed packed, uint64_t set) {
  __builtin_prefetch(row_of(packed, set), 1);
  if (packed.is_contended)
    __builtin_prefetch(lock_of(&packed.level->storage, set), 1);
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

VECTOR_INLINE struct outcome apply_alone(struct packed packed, uint64_t address, uint32_t kind) {
  uint64_t set = set_of(packed, address);
  struct outcome outcome = apply(packed, open_set(packed, set), address, kind);
  close_set(packed, set);
  return outcome;
}

/* `evicted` is UINT64_MAX if the ways were empty. */
__attribute__((noinline)) static void tell_listeners(struct cache_level *level, struct request run,
                                                     uint64_t address, uint64_t evicted,
                                                     uint64_t count) {
  for (; count; count--, address += USUAL_LINE, evicted += evicted == UINT64_MAX ? 0 : USUAL_LINE) {
    if (level->evicted && evicted != UINT64_MAX)
      level->evicted(level, run.charged, address, evicted);
    if (level->filled)
      level->filled(level, &run, address, evicted);
  }
}

ALWAYS_INLINE void tell_of_fill(struct packed packed, struct request run, uint64_t line_address,
                                struct outcome outcome, uint64_t count) {
  if (likely(!packed.has_listeners) || !outcome.is_absent ||
      is_write_back(packed, request_kind(&run)))
    return;
  uint64_t set = set_of(packed, line_address);
  tell_listeners(packed.level, run, line_address & -USUAL_LINE,
                 outcome.evicted ? address_in(packed, outcome.evicted, set) : UINT64_MAX, count);
}

/* Counts an outcome for a run of lines, and adds at most two requests. LL passes on none. */
ALWAYS_INLINE struct request *settle(struct packed packed, struct request *passed,
                                     struct request run, uint64_t line_address,
                                     struct outcome outcome, uint64_t count) {
  if (outcome.evicted & WAY_DIRTY) {
    run.charged->write_backs[packed.depth] += count;
    struct request one = {run.charged, 0, simple_form(REQUEST_WRITE_BACK, USUAL_LINE)};
    if (packed.depth != DEPTH_LL)
      *passed++ = request_run(
          &one, address_in(packed, outcome.evicted, set_of(packed, line_address)), count);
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
    if (packed.depth != DEPTH_FIRST && end - request > LOOK_AHEAD)
      prefetch_set(packed, set_of(packed, request[LOOK_AHEAD].address));
    if (packed.depth == DEPTH_FIRST && unlikely(request_kind(request) == REQUEST_FETCH)) {
      *passed++ = *request;
      continue;
    }
    struct outcome outcome = apply_alone(packed, address, request_kind(request));
    if (!outcome.is_absent)
      continue;
    tell_of_fill(packed, *request, address, outcome, 1);
    passed = settle(packed, passed, *request, address, outcome, 1);
  }
  packed.level->passed_count = (size_t)(passed - packed.level->passed);
  return request;
}

/* Runs the first of `*count` lines, and as many after it as have sets just like its own. */
VECTOR_INLINE struct outcome apply_alike(struct packed packed, uint64_t address, uint32_t kind,
                                         uint64_t *count) {
  uint64_t set = set_of(packed, address);
  uint32_t *first = open_set(packed, set), *row = first + packed.lanes;
  uint32_t *end = first + packed.lanes * min_u64(*count, SETS_IN_GROUP - set % SETS_IN_GROUP);
  struct packed_set before = set_load(first, packed.lanes);
  struct outcome outcome = apply(packed, first, address, kind);
  struct packed_set after = set_load(first, packed.lanes);
  for (; row != end && set_equals(set_load(row, packed.lanes), before, packed.lanes);
       row += packed.lanes) {
    set_store(row, packed.lanes, after);
    __builtin_prefetch(row + SETS_IN_GROUP * packed.lanes, 1); /* for the stream's next run */
  }
  close_set(packed, set);
  *count = (uint64_t)(row - first) / packed.lanes;
  return outcome;
}

VECTOR_INLINE struct request *run_in_pieces(struct packed packed, struct request *passed,
                                            const struct request *request, uint64_t line_address,
                                            bool first_is_absent) {
  for (uint64_t done = 0, count = 0; done < request_count(request); done += count) {
    uint64_t offset = done * USUAL_LINE;
    count = first_is_absent ? 1 : request_count(request) - done;
    struct outcome outcome =
        apply_alike(packed, line_address + offset, request_kind(request), &count);
    tell_of_fill(packed, *request, line_address + offset, outcome, count);
    outcome.is_absent |= first_is_absent;
    first_is_absent = false;
    passed = settle(packed, passed, request_run(request, request->address + offset, count),
                    line_address + offset, outcome, count);
  }
  return passed;
}

/* Where accesses straddle lines, all but the first begin in the line that was just touched. */
VECTOR_INLINE void run_any(struct packed packed, const struct request *request) {
  struct cache_level *level = packed.level;
  struct request *passed = level->passed + level->passed_count;
  uint64_t line_address = request->address;
  struct outcome before = {0};
  if (request->form & FORM_STRADDLES) {
    before = apply_alone(packed, line_address, request_kind(request));
    tell_of_fill(packed, *request, line_address, before, 1);
    passed = settle(packed, passed, *request, line_address,
                    (struct outcome){.evicted = before.evicted}, 1);
    line_address += USUAL_LINE;
  }
  passed = run_in_pieces(packed, passed, request, line_address, before.is_absent);
  level->passed_count = (size_t)(passed - level->passed);
}

static void evict(struct packed packed, const struct request *request, bool is_contended) {
  struct cache_level *level = packed.level;
  packed.is_contended = is_contended && packed.depth == DEPTH_LL;
  uint64_t set = set_of(packed, request->address);
  uint32_t *row = open_set(packed, set), key = key_of(packed, request->address);
  uint64_t way = 0;
  while (way <= packed.oldest && (row[way] & ~(uint32_t)WAY_DIRTY) != key)
    way++;
  if (way <= packed.oldest) {
    request->charged->write_backs[packed.depth] += row[way] & WAY_DIRTY;
    for (; way < packed.oldest; way++)
      row[way] = row[way + 1];
    row[way] = 0;
  }
  close_set(packed, set);
  level->passed[level->passed_count++] = *request;
}

/* Each of these is a function of its own, so that its loop has all the registers. */
struct variant {
  const struct request *(*run_simple)(struct cache_level *level, const struct request *request,
                                      const struct request *end);
  void (*run_any)(struct cache_level *level, const struct request *request);
};

#define VARIANT(name, lanes, depth, indexing, locks)                                               \
  WIDE_VECTORS static const struct request *name##_simple(                                         \
      struct cache_level *level, const struct request *request, const struct request *end) {       \
    return run_simple(packed_of(level, lanes, depth, indexing, locks), request, end);              \
  }                                                                                                \
  WIDE_VECTORS static void name##_any(struct cache_level *level, const struct request *request) {  \
    run_any(packed_of(level, lanes, depth, indexing, locks), request);                             \
  }                                                                                                \
  static const struct variant name = {name##_simple, name##_any};
#define VARIANTS(name, depth, indexing, locks)                                                     \
  VARIANT(name##_8, LANES, depth, indexing, locks)                                                 \
  VARIANT(name##_16, 2 * LANES, depth, indexing, locks)

VARIANTS(usual, DEPTH_FIRST, INDEX_USUAL_SETS, false)
VARIANTS(first, DEPTH_FIRST, INDEX_BY_MASK, false)
VARIANTS(second, DEPTH_L2, INDEX_BY_MASK, false)
VARIANTS(last, DEPTH_LL, INDEX_BY_MASK, false)
VARIANTS(uneven, DEPTH_LL, INDEX_BY_DIVISION, false)
VARIANTS(locked, DEPTH_LL, INDEX_BY_DIVISION, true)

static const struct variant *variant_for(const struct cache_level *level, bool is_contended) {
  const struct shape *shape = &level->storage.shape;
#define SIZED(name) (shape->ways > LANES ? &name##_16 : &name##_8)
  if (level->depth == DEPTH_FIRST)
    return shape->sets == SETS_IN_GROUP ? SIZED(usual) : SIZED(first);
  if (level->depth == DEPTH_L2)
    return SIZED(second);
  if (is_contended)
    return SIZED(locked);
  return shape->has_power_of_two_sets ? SIZED(last) : SIZED(uneven);
#undef SIZED
}

const struct request *packed_run(struct cache_level *level, const struct request *request,
                                 const struct request *end, bool is_contended) {
  const struct variant *variant = variant_for(level, is_contended);
  bool is_shared = level->depth == DEPTH_LL;
  struct packed packed = packed_of(level, align_up(level->storage.shape.ways, LANES), level->depth,
                                   is_shared ? INDEX_BY_DIVISION : INDEX_BY_MASK, false);
  _Static_assert(2 * (1 + LONGEST_RUN) <= PASSED_REQUESTS / 2, "room for what a run passes on");
  while (request != end) {
    if (level->is_turned) {
      request = turned_run(level, request, end, is_contended);
      continue;
    }
    if (level->passed_count > PASSED_REQUESTS / 2)
      level_pass_on(level, is_contended);
    const struct request *first = request;
    if (is_easy(packed, request)) {
      size_t room = (PASSED_REQUESTS - level->passed_count) / 2;
      request =
          variant->run_simple(level, request, request + min_u64(room, (size_t)(end - request)));
    } else if (!is_shared && !claim_regions(packed, request)) {
      widen(packed);
      break;
    } else if (request_kind(request) == REQUEST_EVICT) {
      evict(packed, request++, is_contended);
    } else if (!request_is_simple(request)) {
      variant->run_any(level, request++);
    }
    if (level->depth == DEPTH_FIRST &&
        turned_would_pay(level, (uint64_t)(request - first), request_count(first)))
      turned_begin(level);
  }
  return request;
}
