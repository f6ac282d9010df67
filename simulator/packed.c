#include "simulator/packed.h"

#include "arch/x86_64/packed_set.h"
#include "simulator/packed_ways.h"
#include "support/bits.h"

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
         shape->ways <= 2 * LANES && shape->line_shift == LINE_BITS && !level->filled &&
         !level->prefetches && cpu_has_wide_vectors();
}

static bool claim_region(struct packed packed, uint64_t address) {
  uint32_t region = region_of(packed, address), *owner = owner_of(packed, region);
  if (!*owner && owner != packed.level->regions)
    *owner = region;
  return *owner == region;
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
                      address_in(packed, outcome.evicted, set_of(packed, line_address)), count);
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
    if (packed.depth == DEPTH_LL && end - request > LOOK_AHEAD)
      prefetch_set(packed, set_of(packed, request[LOOK_AHEAD].address));
    if (packed.depth == DEPTH_FIRST && unlikely(request_kind(request) == REQUEST_FETCH)) {
      *passed++ = *request;
      continue;
    }
    struct outcome outcome = apply_alone(packed, address, request_kind(request));
    if (outcome.is_absent)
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
       row += packed.lanes)
    set_store(row, packed.lanes, after);
  close_set(packed, set);
  *count = (uint64_t)(row - first) / packed.lanes;
  return outcome;
}

/* What became of a run in D1, with a bit for each of its lines. */
struct run_outcome {
  uint64_t absent, written_back;
  uint64_t new_victims; /* its way held other than that of the line before */
};

/* D1's sets hold the ends of so many runs that few are alike. So each gets the same treatment, with
 * no branch. `former` is given what each line's way held before. */
VECTOR_INLINE struct run_outcome apply_to_each(struct packed packed, uint64_t address,
                                               uint32_t dirty, uint64_t count, uint32_t *former) {
  struct run_outcome outcome = {0};
  for (uint64_t done = 0, now = 0; done < count; done += now) {
    uint64_t next = address + done * USUAL_LINE, set = set_of(packed, next);
    uint32_t key = key_of(packed, next), *row = row_of(packed, set);
    now = min_u64(count - done, packed.set_count - set);
    for (uint32_t *way = former + done; way != former + done + now; way++, row += packed.lanes)
      *way = set_use(row, packed.lanes, packed.oldest, key, dirty);
    outcome.absent |= (~ways_holding(former + done, now, key) & low_bits(now)) << done;
  }
  outcome.written_back = outcome.absent & ways_dirty(former, count);
  outcome.new_victims = outcome.written_back ? ~ways_repeating(former, count) : 0;
  return outcome;
}

/* Lines of a run lie in different sets, so all its write-backs may go before all its misses. */
VECTOR_INLINE struct request *run_in_first(struct packed packed, struct request *passed,
                                           const struct request *request, uint64_t line_address,
                                           bool first_is_absent) {
  uint32_t ways[1 + SETS_IN_GROUP + LANES], *former = ways + 1;
  struct run_outcome outcome = apply_to_each(packed, line_address, request->form & WAY_DIRTY,
                                             request_count(request), former);
  outcome.absent |= first_is_absent;
  struct misses *charged = request->charged;
  charged->misses[DEPTH_FIRST] += (uint64_t)__builtin_popcountll(outcome.absent);
  charged->write_backs[DEPTH_FIRST] += (uint64_t)__builtin_popcountll(outcome.written_back);
  struct request write_back = {charged, 0, simple_form(REQUEST_WRITE_BACK, USUAL_LINE)};
  uint64_t first_set = set_of(packed, line_address);
  /* The same key stands for a lower address once the sets have wrapped round. */
  uint64_t breaks = outcome.new_victims | UINT64_C(1) << -first_set % SETS_IN_GROUP;
  while (outcome.written_back) {
    struct bit_span lines = take_lowest_bits(&outcome.written_back, breaks);
    uint64_t set = (first_set + lines.first) & (packed.set_count - 1);
    *passed++ = request_run(&write_back, address_in(packed, former[lines.first], set), lines.count);
  }
  while (outcome.absent) {
    struct bit_span lines = take_lowest_bits(&outcome.absent, 0);
    *passed++ = request_run(request, request->address + lines.first * USUAL_LINE, lines.count);
  }
  return passed;
}

VECTOR_INLINE struct request *run_in_pieces(struct packed packed, struct request *passed,
                                            const struct request *request, uint64_t line_address,
                                            bool first_is_absent) {
  for (uint64_t done = 0, count = 0; done < request_count(request); done += count) {
    uint64_t offset = done * USUAL_LINE;
    count = first_is_absent ? 1 : request_count(request) - done;
    struct outcome outcome =
        apply_alike(packed, line_address + offset, request_kind(request), &count);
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
    passed = settle(packed, passed, *request, line_address,
                    (struct outcome){.evicted = before.evicted}, 1);
    line_address += USUAL_LINE;
  }
  if (packed.depth == DEPTH_FIRST && request_count(request) > 1 && !level->evicted)
    passed = run_in_first(packed, passed, request, line_address, before.is_absent);
  else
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

#define VARIANT(name, lanes, depth, locks)                                                         \
  WIDE_VECTORS static const struct request *name##_simple(                                         \
      struct cache_level *level, const struct request *request, const struct request *end) {       \
    return run_simple(packed_of(level, lanes, depth, locks), request, end);                        \
  }                                                                                                \
  WIDE_VECTORS static void name##_any(struct cache_level *level, const struct request *request) {  \
    run_any(packed_of(level, lanes, depth, locks), request);                                       \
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
  _Static_assert(2 * (1 + LONGEST_RUN) <= PASSED_REQUESTS / 2, "room for what a run passes on");
  while (request != end) {
    if (level->passed_count > PASSED_REQUESTS / 2)
      level_pass_on(level, is_contended);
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
        variant->run_any(level, request++);
      continue;
    }
    size_t room = (PASSED_REQUESTS - level->passed_count) / 2;
    request = variant->run_simple(level, request, request + min_u64(room, (size_t)(end - request)));
  }
  return request;
}
