#include "simulator/turned.h"

#include "arch/x86_64/packed_set.h"
#include "simulator/packed_ways.h"
#include "support/bits.h"

/* In what a line costs while the level is not turned. It turns once that would have saved as much
 * as turning costs, and turns back once as much has been lost. */
enum { COST_OF_REQUEST = 4, COST_OF_TURNING = 512 };

_Static_assert((int)TURNED_SETS == SETS_IN_GROUP, "the usual count");

ALWAYS_INLINE int64_t credit_after(int64_t credit, uint64_t requests, uint64_t lines) {
  credit += (int64_t)lines - (int64_t)requests * COST_OF_REQUEST;
  return credit < 0 ? 0 : credit > COST_OF_TURNING ? COST_OF_TURNING : credit;
}

bool turned_would_pay(struct cache_level *level, uint64_t requests, uint64_t lines) {
  level->turning_credit = credit_after(level->turning_credit, requests, lines);
  return level->turning_credit == COST_OF_TURNING && !level->evicted && !level->filled &&
         level->storage.shape.sets == TURNED_SETS;
}

ALWAYS_INLINE struct packed packed_first(struct cache_level *level) {
  return packed_of(level, align_up(level->storage.shape.ways, LANES), DEPTH_FIRST, INDEX_USUAL_SETS,
                   false);
}

/* Packed ways take only the lower half of the level's memory. */
static struct turned_cache turned_of(struct packed packed) {
  return (struct turned_cache){row_of(packed, TURNED_SETS), packed.oldest + 1};
}

static void copy_ways(struct cache_level *level, bool turns) {
  struct packed packed = packed_first(level);
  uint32_t *turned = turned_of(packed).ways;
  for (uint64_t way = 0; way <= packed.oldest; way++) {
    for (uint64_t set = 0; set < TURNED_SETS; set++, turned++) {
      uint32_t *upright = &row_of(packed, set)[way];
      *(turns ? turned : upright) = *(turns ? upright : turned);
    }
  }
  level->is_turned = turns;
}

void turned_begin(struct cache_level *level) { copy_ways(level, true); }

void turned_end(struct cache_level *level) {
  copy_ways(level, false);
  level->turning_credit = 0;
}

struct turned {
  struct packed packed;
  struct turned_cache cache;
  struct request *passed;
};

/* Most single lines are among their set's newest, which is sooner seen without vectors. */
ALWAYS_INLINE struct turned_outcome use_line(struct turned_cache cache, struct turned_run run,
                                             uint32_t *former) {
  uint32_t *newest = &cache.ways[run.first_set], held = *newest;
  if (held == (run.key | run.dirty) || held == (run.key | WAY_DIRTY))
    return (struct turned_outcome){0};
  uint32_t *way = newest, *oldest = newest + (cache.way_count - 1) * TURNED_SETS;
  while ((held & ~WAY_DIRTY) != run.key && way != oldest) {
    uint32_t newer = held;
    way += TURNED_SETS;
    held = *way;
    *way = newer;
  }
  bool is_absent = (held & ~WAY_DIRTY) != run.key;
  *newest = (is_absent ? run.key : held) | run.dirty;
  *former = held;
  return (struct turned_outcome){is_absent, is_absent & held & WAY_DIRTY};
}

/* Passes on the write-backs, and returns a bit for each line that was absent. */
VECTOR_INLINE uint64_t use_lines(struct turned *turned, const struct request *request,
                                 uint64_t address, uint64_t count) {
  struct packed packed = turned->packed;
  uint32_t ways[2 * MOST_TURNED_LANES + LONGEST_RUN], *former = ways + MOST_TURNED_LANES;
  uint64_t first_set = set_of(packed, address);
  struct turned_run run = {first_set, count, key_of(packed, address), request->form & WAY_DIRTY};
  struct turned_outcome outcome = count == 1
                                      ? use_line(turned->cache, run, former)
                                      : packed.level->turned_kernel(turned->cache, run, former);
  if (!outcome.written_back)
    return outcome.absent;
  request->charged->write_backs[DEPTH_FIRST] +=
      (uint64_t)__builtin_popcountll(outcome.written_back);
  struct request write_back = {request->charged, 0, simple_form(REQUEST_WRITE_BACK, USUAL_LINE)};
  /* The same key stands for a lower address once the sets have wrapped round. */
  uint64_t breaks =
      (count == 1 ? 0 : ~ways_repeating(former, count)) | UINT64_C(1) << -first_set % TURNED_SETS;
  while (outcome.written_back) {
    struct bit_span lines = take_lowest_bits(&outcome.written_back, breaks);
    uint64_t set = (first_set + lines.first) % TURNED_SETS;
    *turned->passed++ =
        request_run(&write_back, address_in(packed, former[lines.first], set), lines.count);
  }
  return outcome.absent;
}

/* Lines of a run lie in different sets, so all its write-backs may go before all its misses. Where
 * accesses straddle lines, all but the first begin in the line that was just touched. */
VECTOR_INLINE void run_one(struct turned *turned, const struct request *request) {
  uint64_t address = request->address, absent = 0;
  if (request->form & FORM_STRADDLES) {
    absent = use_lines(turned, request, address, 1);
    address += USUAL_LINE;
  }
  absent |= use_lines(turned, request, address, request_count(request));
  request->charged->misses[DEPTH_FIRST] += (uint64_t)__builtin_popcountll(absent);
  while (absent) {
    struct bit_span lines = take_lowest_bits(&absent, 0);
    *turned->passed++ =
        request_run(request, request->address + lines.first * USUAL_LINE, lines.count);
  }
}

WIDE_VECTORS const struct request *turned_run(struct cache_level *level,
                                              const struct request *request,
                                              const struct request *end, bool is_contended) {
  struct packed packed = packed_first(level);
  struct turned turned = {packed, turned_of(packed), level->passed + level->passed_count};
  int64_t credit = level->evicted ? 0 : level->turning_credit;
  for (; request != end && credit; request++) {
    if (turned.passed > level->passed + PASSED_REQUESTS / 2) {
      level->passed_count = (size_t)(turned.passed - level->passed);
      level_pass_on(level, is_contended);
      turned.passed = level->passed;
    }
    if (request_kind(request) == REQUEST_FETCH)
      *turned.passed++ = *request;
    else if (request_kind(request) != REQUEST_EVICT && claim_regions(packed, request))
      run_one(&turned, request);
    else
      break;
    credit = credit_after(credit, 1, request_count(request));
  }
  level->passed_count = (size_t)(turned.passed - level->passed);
  level->turning_credit = credit;
  if (request != end)
    turned_end(level);
  return request;
}
