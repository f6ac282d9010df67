#include "report/nests/search.h"

#include "support/sort.h"

/* A change is worth making if its loops get this much faster, and at least this part of their time
 * is saved on misses. */
static const double worthwhile_speedup = 1.3;
enum { MEMORY_DIVISOR = 12 };

/* A change must gain a sixteenth more than a simpler one for each point of further effort. */
enum {
  EFFORT_DIVISOR = 16,
  EFFORT_OF_LOOP = 1,
  EFFORT_OF_SPLIT = 1,
  EFFORT_OF_ARRAY = 2,
  EFFORT_OF_CHECK = 2,
  EFFORT_OF_BOUNDS = 4,
  EFFORT_OF_TILES = 4,
  EFFORT_OF_THREADS = 16,
};

enum { MOST_ORDERS_EXAMINED = 12, MOST_ORDERS_TRIED = 3, MOST_PITCHES = 2 };

struct search {
  struct bench *bench;
  const struct part *access, *inner;
  int top;
  uint64_t line;
  bool has_best, has_refused_chain;
  struct outcome best;
};

int first_moving_depth(const struct part *loop) {
  int depth = loop->depth;
  while (depth && bytes_stepped(loop, depth - 1, 1))
    depth--;
  return depth;
}

static double larger(double a, double b) { return a > b ? a : b; }

static double usual_time(const struct cycles *cycles) {
  return larger(cycles->memory + cycles->work, cycles->chain);
}

/* On a processor that is twice as wide as the cost model's, and hides misses as well as any. */
static double wide_time(const struct cycles *cycles) {
  return larger(cycles->best_memory + cycles->work / 2, cycles->chain);
}

/* If the misses overlapped as well as any, and ran side by side with the work. */
static double overlapped_time(const struct cycles *cycles) {
  return larger(larger(cycles->best_memory, cycles->work), cycles->chain);
}

static bool pays(const struct outcome *outcome, double (*time)(const struct cycles *)) {
  return time(&outcome->before) > time(&outcome->after) * worthwhile_speedup;
}

static bool adds_chain(const struct outcome *outcome) {
  return outcome->after.chain > outcome->before.chain;
}

/* Tiles save nothing but misses, so they must also pay where those cost least. They cut streams
 * short, which is bad for a prefetcher; so misses in the outer levels must either be few, or get
 * fewer. */
static bool do_tiles_pay(const struct outcome *outcome) {
  double before = outcome->before.outer_memory, after = outcome->after.outer_memory;
  double little = overlapped_time(&outcome->before) / MEMORY_DIVISOR;
  return pays(outcome, overlapped_time) && (after < little || before - after > little);
}

/* A new chain costs for certain, so it must also pay where misses cost least. */
static bool is_worthwhile(const struct outcome *outcome) {
  const struct cycles *before = &outcome->before, *after = &outcome->after;
  return before->memory - after->memory > usual_time(before) / MEMORY_DIVISOR &&
         pays(outcome, usual_time) && (!adds_chain(outcome) || pays(outcome, wide_time)) &&
         (!is_tiling(&outcome->change) || do_tiles_pay(outcome));
}

uint64_t gain_of(const struct outcome *outcome) {
  return (uint64_t)((outcome->before.memory + outcome->before.work) *
                    (1 - usual_time(&outcome->after) / usual_time(&outcome->before)));
}

static int effort_of(const struct outcome *outcome) {
  const struct conditions *conditions = &outcome->conditions;
  return (outcome->change.inner->depth + 1 - outcome->change.top) * EFFORT_OF_LOOP +
         conditions->splits * EFFORT_OF_SPLIT + conditions->moves_threads * EFFORT_OF_THREADS +
         !!conditions->expanded_count * EFFORT_OF_ARRAY +
         (conditions->legality != LEGAL) * EFFORT_OF_CHECK +
         !!conditions->bounded * EFFORT_OF_BOUNDS + is_tiling(&outcome->change) * EFFORT_OF_TILES;
}

/* The time of the loops that either outcome changes, once this one is applied, raised by its
 * effort. Less is better. A scalar that becomes an array cancels the gain from vectorising. */
static double handicap(const struct outcome *outcome, const struct outcome *rival) {
  struct cycles after = outcome->after;
  if (outcome->conditions.expanded_count)
    after.work = larger(after.work, outcome->before.work);
  double unchanged = larger(usual_time(&rival->before) - usual_time(&outcome->before), 0);
  return (unchanged + usual_time(&after)) * (EFFORT_DIVISOR + effort_of(outcome));
}

static void offer(struct search *search, struct outcome outcome) {
  if (!bench_try(search->bench, &outcome))
    return;
  /* What a model that does not fit gains is a guess, which is not worth the cost of a chain. */
  if (!search->bench->fits && adds_chain(&outcome)) {
    search->has_refused_chain = true;
  } else if (is_worthwhile(&outcome) &&
             (!search->has_best ||
              handicap(&outcome, &search->best) < handicap(&search->best, &outcome))) {
    search->best = outcome;
    search->has_best = true;
  }
}

/* ---- Layouts. ---- */

uint64_t padding_for(uint64_t pitch, uint64_t line, uint64_t sets) {
  uint64_t lines = pitch / line + 1;
  while (common_divisor(lines, sets) > 1)
    lines++;
  return lines * line - pitch;
}

static void try_layouts(struct search *search) {
  const struct part *access = search->access;
  uint64_t sets = search->bench->hardware.levels->storage.shape.sets, tried = search->line;
  for (int count = 0; count < MOST_PITCHES; count++) {
    uint64_t pitch = UINT64_MAX;
    for (int depth = 0; depth < access->depth; depth++)
      if (stride_of(access, depth) > tried)
        pitch = min_u64(pitch, stride_of(access, depth));
    if (pitch == UINT64_MAX)
      break;
    struct outcome outcome = {.change = no_change(search->inner)};
    outcome.change.pitch = tried = pitch;
    outcome.change.padding = padding_for(pitch, search->line, sets);
    offer(search, outcome);
  }
  struct outcome outcome = {.change = no_change(search->inner)};
  outcome.change.stagger = search->line;
  offer(search, outcome);
}

/* ---- Orders. ---- */

struct orders {
  uint64_t stepped[DEEPEST];
  size_t count;
  struct ranked best[MOST_ORDERS_EXAMINED]; /* an id has a depth in each of its bytes */
};

/* The lines that an order steps through, where each loop counts a quarter as much as the next. */
static uint64_t score_of(const struct orders *orders, const struct change *change) {
  uint64_t score = 0;
  for (int at = 0; at <= change->inner->depth; at++)
    score += orders->stepped[change->order[at]] << 2 * at;
  return score;
}

static void list_orders(struct orders *orders, struct change *change, int at, uint64_t to_beat) {
  if (at > change->inner->depth && score_of(orders, change) < to_beat) {
    uint64_t id = 0;
    for (int position = 0; position < DEEPEST; position++)
      id = id << 8 | (uint64_t)change->order[position];
    orders->count = keep_heaviest(orders->best, orders->count, COUNT_OF(orders->best),
                                  (struct ranked){to_beat - score_of(orders, change), id});
  }
  for (int other = at; other <= change->inner->depth; other++) {
    int own = change->order[at];
    change->order[at] = change->order[other];
    change->order[other] = own;
    list_orders(orders, change, at + 1, to_beat);
    change->order[other] = change->order[at];
    change->order[at] = own;
  }
}

static struct outcome reordered(const struct search *search, uint64_t id) {
  struct outcome outcome = {.change = no_change(search->inner)};
  for (int at = DEEPEST; at--; id >>= 8) {
    outcome.change.order[at] = (uint8_t)id;
    outcome.change.top = (uint8_t)id != at ? at : outcome.change.top;
  }
  outcome.conditions = conditions_of(&outcome.change, &search->bench->prover);
  return outcome;
}

/* Returns the most promising order that is forbidden, or no change. */
static struct outcome try_orders(struct search *search) {
  struct orders orders = {0};
  for (int depth = 0; depth <= search->inner->depth; depth++)
    orders.stepped[depth] = bytes_stepped(search->inner, depth, search->line);
  struct outcome forbidden = {.change = no_change(search->inner)};
  struct change scratch = forbidden.change;
  list_orders(&orders, &scratch, search->top, score_of(&orders, &scratch));
  for (size_t index = 0, tried = 0; index < orders.count && tried < MOST_ORDERS_TRIED; index++) {
    struct outcome outcome = reordered(search, orders.best[index].id);
    if (outcome.conditions.legality != FORBIDDEN) {
      offer(search, outcome);
      tried++;
    } else if (!moves_loops(&forbidden.change) || outcome.change.top > forbidden.change.top) {
      forbidden = outcome;
    }
  }
  return forbidden;
}

/* ---- Tiles. ---- */

/* `outer` and `inner` are the tiles of the last two loops, or 0. The band has `loops` loops. */
static void try_tiles(struct search *search, int loops, int64_t outer, int64_t inner) {
  int last = search->inner->depth;
  struct outcome outcome = {.change = no_change(search->inner)};
  struct change *change = &outcome.change;
  change->top = last + 1 - loops;
  if (change->top < search->top)
    return;
  for (int depth = last - 1; depth <= last; depth++) {
    struct interval range = search->inner->loops[depth]->range;
    int64_t size = depth == last ? inner : outer;
    change->tiles[depth] = size <= (range.high - range.low + 1) / 2 ? size : 0;
  }
  /* Tiles of the outermost loop alone leave the order as it was. */
  if (!change->tiles[last] && !(loops > 2 && change->tiles[last - 1]))
    return;
  outcome.conditions = conditions_of(change, &search->bench->prover);
  if (outcome.conditions.legality != FORBIDDEN)
    offer(search, outcome);
}

static int64_t power_of_two_within(uint64_t limit) {
  return limit ? INT64_C(1) << (63 - __builtin_clzll(limit)) : 0;
}

static void try_tilings(struct search *search) {
  enum { SMALLEST_SIDE = 8, LARGEST_SIDE = 64, SHORTEST_ROW = 128 };
  const struct part *inner = search->inner;
  uint64_t element = stride_of(search->access, inner->depth);
  if (element >= search->line) {
    for (int64_t side = SMALLEST_SIDE; side <= LARGEST_SIDE; side *= 2)
      try_tiles(search, 2, side, side);
    return;
  }
  /* A block of the data that the outer loop sweeps again is to fill half of a level. */
  uint64_t bytes = max_u64(bytes_stepped(inner, inner->depth, search->line), 1);
  for (int stage = 0; stage < DATA_LEVELS; stage++) {
    uint64_t iterations = search->bench->hardware.capacity[stage] / 2 / bytes;
    if (!iterations || 2 * search->bench->hardware.capacity[stage] > search->bench->footprint * 3)
      continue;
    int64_t row = SHORTEST_ROW;
    while ((uint64_t)(row * row) < iterations * 4)
      row *= 2;
    struct interval range = inner->range;
    row = row <= (range.high - range.low + 1) / 2 ? row : range.high - range.low + 1;
    try_tiles(search, 2, 0, power_of_two_within(iterations));
    try_tiles(search, 3, power_of_two_within(iterations / (uint64_t)row), row);
  }
}

enum search_result search_changes(struct bench *bench, const struct part *access,
                                  bool has_conflicts, struct outcome *best) {
  const struct part *inner = access->loops[access->depth - 1];
  struct search search = {.bench = bench,
                          .access = access,
                          .inner = inner,
                          .top = first_moving_depth(inner),
                          .line = 1U << bench->hardware.line_shift};
  if (has_conflicts)
    try_layouts(&search);
  struct outcome forbidden = try_orders(&search);
  /* Tiles come after the order is right, if they are still needed then. */
  if (inner->depth > search.top && !(search.has_best && moves_loops(&search.best.change)))
    try_tilings(&search);
  if (!search.has_best && moves_loops(&forbidden.change))
    offer(&search, forbidden);
  *best = search.best;
  if (search.has_best)
    return CHANGE_FOUND;
  bool tried_all = bench->fits && bench->steps_left >= bench->slicing.steps;
  return tried_all || search.has_refused_chain ? NO_CHANGE_PAYS : SEARCH_INCONCLUSIVE;
}
