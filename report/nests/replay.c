#include "report/nests/replay.h"

#include "report/cost_model.h"

#include <string.h>

/* A piece's tallies start afresh whenever its iterations have doubled. Unless the slice was the
 * whole nest, only the last two count, and the earlier ones warmed the caches up. */
enum { EPOCHS = 24, FIRST_EPOCH_BITS = 8 };
enum { STEPS_TO_LEARN = 2 };           /* steady ones, before a prefetcher runs ahead */
enum { BYTES_EMPTIED_IN_STEP = 4096 }; /* of a cache, in the time that a step takes */
enum { LONGEST_CHUNK = 64, SETS_COMPARED = 64 };

struct epoch {
  uint64_t iterations;
  struct miss_tally tallies[2][2]; /* by whether the line is new, and whether it is prefetched */
};

struct history {
  uint64_t iterations;
  struct epoch epochs[EPOCHS];
};

/* Accesses that stay together within a line or so, taken as one. */
struct stream {
  struct linear address;
  uint64_t size; /* 0 if another stream has taken this access */
  uint64_t line, steady_steps;
  int64_t step;
  uint64_t at; /* in the current run of iterations */
};

struct replaying {
  const struct nest *nest;
  const struct change *change;
  struct slicing slicing;
  struct hardware *hardware;
  uint64_t steps;
  bool is_cut;
  struct point point;
  unsigned bound; /* a bit for each depth whose counter has a value */
  struct interval tiles[DEEPEST];
  struct history *histories[MPROF_MOST_NEST_PARTS];
  struct stream streams[MPROF_MOST_NEST_PARTS];
};

/* ---- The data. ---- */

static int64_t padded(const struct change *change, int64_t bytes) {
  int64_t pitch = (int64_t)change->pitch, rows = (bytes + (bytes < 0 ? -pitch : pitch) / 2) / pitch;
  return bytes + rows * (int64_t)change->padding;
}

static struct linear address_after(const struct nest *nest, const struct change *change,
                                   const struct part *access) {
  struct linear address = access->start;
  int64_t arrays_before = 0, origin = access->array->start.constant;
  FOR_EACH_WITHIN (other, nest->parts)
    arrays_before += is_linear_access(other) && other->array == other &&
                     other->range.low < access->array->range.low;
  if (change->padding) {
    address.constant = origin + padded(change, address.constant - origin);
    for (int depth = 0; depth < access->depth; depth++)
      address.factors[depth] = padded(change, address.factors[depth]);
    /* Longer arrays must not run into each other. This keeps their sets. */
    address.constant += arrays_before << 32;
  }
  address.constant += arrays_before * (int64_t)change->stagger;
  return address;
}

static bool absorbs(struct stream *stream, const struct stream *other, uint64_t line) {
  int64_t low = stream->address.constant, other_low = other->address.constant;
  int64_t high = low + (int64_t)stream->size, other_high = other_low + (int64_t)other->size;
  low = other_low < low ? other_low : low;
  high = other_high > high ? other_high : high;
  if (!stream->size || (uint64_t)(high - low) > line ||
      memcmp(stream->address.factors, other->address.factors, sizeof other->address.factors) != 0)
    return false;
  stream->address.constant = low;
  stream->size = (uint64_t)(high - low);
  return true;
}

static struct stream *stream_of(struct replaying *state, const struct part *part) {
  return &state->streams[part - state->nest->parts];
}

static void find_streams(struct replaying *state) {
  FOR_EACH_WITHIN (part, state->nest->parts) {
    if (!is_linear_access(part))
      continue;
    struct stream *stream = stream_of(state, part);
    stream->address = address_after(state->nest, state->change, part);
    stream->size = (uint64_t)part->extent.constant;
    for (const struct part *other = part - 1;
         stream->size && is_access(other) && other->depth == part->depth; other--)
      if (absorbs(stream_of(state, other), stream, 1U << state->hardware->line_shift))
        stream->size = 0;
  }
}

/* ---- Runs of iterations of a body without loops. ---- */

struct run {
  struct stream *first, *end;
  struct history *history;
  int depth; /* of the loop that steps */
  int64_t iterations;
};

static struct epoch *current_epoch(struct history *history) {
  int bits = 64 - __builtin_clzll(history->iterations >> FIRST_EPOCH_BITS | 1);
  return &history->epochs[min_u64((uint64_t)bits, EPOCHS) - 1];
}

/* Whether more streams start in one set than it holds, so that they evict each other at once. */
static bool is_crowded(const struct replaying *state, const struct run *run) {
  const struct shape *shape = &state->hardware->levels->storage.shape;
  if (run->end - run->first <= shape->ways)
    return false;
  uint16_t in_set[SETS_COMPARED] = {0};
  for (const struct stream *stream = run->first; stream < run->end; stream++)
    if (stream->size &&
        ++in_set[shape_set(shape, stream->at >> shape->line_shift) % SETS_COMPARED] > shape->ways)
      return true;
  return false;
}

ALWAYS_INLINE void read_line(struct replaying *state, struct stream *stream, uint64_t line,
                             struct epoch *epoch, bool is_crowded) {
  int64_t step = (int64_t)(line - stream->line);
  bool is_steady = magnitude(step - stream->step) <= 1 &&
                   magnitude(step) << state->hardware->line_shift <= LONGEST_PREFETCHED_STRIDE;
  stream->steady_steps = is_steady && !is_crowded ? stream->steady_steps + 1 : 0;
  stream->step = step;
  stream->line = line;
  state->steps++;
  hardware_read(state->hardware, line,
                &epoch->tallies[hardware_is_new(state->hardware, line)]
                               [stream->steady_steps >= STEPS_TO_LEARN]);
}

struct chunk {
  int64_t iterations;
  struct epoch *epoch;
  bool is_first, is_crowded;
};

/* A stream that stays on a line need not read it again, unless its set is crowded. */
static void read_chunk(struct replaying *state, struct stream *stream, int64_t stride,
                       struct chunk chunk) {
  uint32_t shift = state->hardware->line_shift;
  bool is_dense = magnitude(stride) <= 1U << shift, repeats = chunk.is_first || chunk.is_crowded;
  uint64_t sweep = is_dense ? magnitude(stride) * (uint64_t)(chunk.iterations - 1) : 0;
  uint64_t size = min_u64(stream->size, state->slicing.steps << shift);
  for (int64_t done = 0; done < (is_dense ? 1 : chunk.iterations); done++) {
    uint64_t low = stream->at + (uint64_t)(done * stride) - (stride < 0 ? sweep : 0);
    uint64_t first = low >> shift, last = (low + sweep + size - 1) >> shift;
    for (uint64_t index = 0; first + index <= last; index++) {
      uint64_t line = stride < 0 ? last - index : first + index;
      if (line != stream->line || repeats)
        read_line(state, stream, line, chunk.epoch, chunk.is_crowded);
    }
  }
  stream->at += (uint64_t)(chunk.iterations * stride);
}

/* Streams take turns for as many iterations as the slowest spends on a line. */
static void run_streams(struct replaying *state, struct run run, uint64_t limit) {
  uint64_t line = 1U << state->hardware->line_shift, slowest = line;
  for (struct stream *stream = run.first; stream < run.end; stream++) {
    if (!stream->size)
      continue;
    stream->at = (uint64_t)value_at(&stream->address, &state->point);
    if (stream->address.factors[run.depth])
      slowest = min_u64(slowest, magnitude(stream->address.factors[run.depth]));
  }
  struct chunk chunk = {.is_first = true, .is_crowded = is_crowded(state, &run)};
  int64_t length =
      chunk.is_crowded ? state->slicing.lanes : (int64_t)min_u64(line / slowest, LONGEST_CHUNK);
  for (; run.iterations && state->steps < limit; chunk.is_first = false, state->steps++) {
    chunk.iterations = length < run.iterations ? length : run.iterations;
    chunk.epoch = current_epoch(run.history);
    for (struct stream *stream = run.first; stream < run.end; stream++)
      if (stream->size)
        read_chunk(state, stream, stream->address.factors[run.depth], chunk);
    run.iterations -= chunk.iterations;
    chunk.epoch->iterations += (uint64_t)chunk.iterations;
    run.history->iterations += (uint64_t)chunk.iterations;
  }
  state->is_cut |= run.iterations != 0;
}

static void run_accesses(struct replaying *state, const struct part *first, const struct part *end,
                         int depth, int64_t iterations, uint64_t limit) {
  while (first < end && !is_access(first))
    first++;
  if (first == end)
    return;
  run_streams(state,
              (struct run){stream_of(state, first), stream_of(state, end),
                           state->histories[first - state->nest->parts], depth, iterations},
              limit);
}

/* ---- Loops. ---- */

/* A unit's loops in the order in which they run: those over tiles, and then the others. */
struct schedule {
  struct unit unit;
  bool is_flat; /* its body has no loop */
  int count;
  struct level_of_loops {
    int depth;
    int64_t tile;
    bool is_tiled; /* it stays within the current tile */
  } levels[2 * DEEPEST];
};

static void run_body(struct replaying *state, const struct part *first, const struct part *end,
                     uint64_t limit);

static int64_t divide_down(int64_t dividend, int64_t divisor) {
  return dividend / divisor - (dividend % divisor < 0);
}

/* A bound applies at the loop that gives its last counter a value. */
static void narrow(const struct replaying *state, struct linear bound, int depth,
                   struct interval *range) {
  int64_t factor = bound.factors[depth];
  bound.factors[depth] = 0;
  for (int other = 0; other < DEEPEST; other++)
    if (!factor || (bound.factors[other] && !(state->bound >> other & 1)))
      return;
  int64_t edge = divide_down(value_at(&bound, &state->point), (int64_t)magnitude(factor));
  if (factor > 0 && -edge > range->low)
    range->low = -edge;
  if (factor < 0 && edge < range->high)
    range->high = edge;
}

static struct interval range_of(const struct replaying *state, const struct unit *unit,
                                const struct level_of_loops *level) {
  struct interval range =
      level->is_tiled ? state->tiles[level->depth] : unit->loop->loops[level->depth]->range;
  for (int depth = level->depth; depth <= unit->loop->depth; depth++) {
    narrow(state, lower_bound(unit->loop->loops[depth]), level->depth, &range);
    narrow(state, upper_bound(unit->loop->loops[depth]), level->depth, &range);
  }
  return range;
}

static void run_levels(struct replaying *state, const struct schedule *schedule, int at,
                       uint64_t limit) {
  const struct unit *unit = &schedule->unit;
  if (at == schedule->count) {
    run_body(state, unit->first, unit->end, limit);
    return;
  }
  const struct level_of_loops *level = &schedule->levels[at];
  struct interval range = range_of(state, unit, level);
  if (range.low > range.high)
    return;
  if (at == schedule->count - 1 && schedule->is_flat) {
    state->point.counters[level->depth] = range.low;
    run_accesses(state, unit->first, unit->end, level->depth, range.high - range.low + 1, limit);
    return;
  }
  int64_t step = level->tile ? level->tile : 1, trips = (range.high - range.low) / step + 1;
  int64_t skipped = state->bound ? 0 : (trips - 1) * state->slicing.eighths / 8, done = 0;
  unsigned outer = state->bound;
  state->bound |= level->tile ? 0 : 1U << level->depth;
  for (; done < trips && state->steps < limit; done++, state->steps++) {
    int64_t counter = range.low + (skipped + done) % trips * step;
    if (level->tile)
      state->tiles[level->depth] = (struct interval){counter, counter + step - 1};
    else
      state->point.counters[level->depth] = counter;
    run_levels(state, schedule, at + 1, limit);
  }
  state->is_cut |= done < trips;
  state->bound = outer;
}

static void run_unit(struct replaying *state, struct unit unit, int top, uint64_t limit) {
  const struct change *change = state->change;
  if (is_irregular(unit.loop) || unit.first == unit.end)
    return;
  struct schedule schedule = {.unit = unit, .is_flat = true};
  FOR_EACH_PART (part, unit.first, unit.end)
    schedule.is_flat &= part->kind != MPROF_PART_LOOP;
  for (int depth = top; unit.is_changed && depth <= unit.loop->depth; depth++)
    if (change->tiles[depth])
      schedule.levels[schedule.count++] =
          (struct level_of_loops){depth, change->tiles[depth], false};
  for (int at = top; at <= unit.loop->depth; at++) {
    int depth = unit.is_changed ? change->order[at] : at;
    schedule.levels[schedule.count++] =
        (struct level_of_loops){depth, 0, unit.is_changed && change->tiles[depth]};
  }
  run_levels(state, &schedule, 0, limit);
}

/* Loops in a row share the slice, so that the first cannot use all of it up. */
static uint64_t share_of(const struct replaying *state, uint64_t limit, uint64_t sharers) {
  return sharers > 1 ? state->steps + state->slicing.steps / sharers : limit;
}

static void run_band(struct replaying *state) {
  uint64_t deep_units = 0;
  for (struct unit unit = {0}; next_unit(state->change, &unit);)
    deep_units += unit.loop->depth == state->change->inner->depth;
  for (struct unit unit = {0}; next_unit(state->change, &unit);) {
    bool is_deep = unit.loop->depth == state->change->inner->depth;
    /* What lies between the loops runs seldom, and needs only a glance. */
    run_unit(state, unit, state->change->top,
             state->steps + state->slicing.steps / (is_deep ? max_u64(deep_units, 1) : 16));
  }
}

static void run_body(struct replaying *state, const struct part *first, const struct part *end,
                     uint64_t limit) {
  const struct change *change = state->change;
  uint64_t loops = 0;
  for (const struct part *part = first; part < end; part = part->end)
    loops += part->kind == MPROF_PART_LOOP;
  for (const struct part *part = first, *next; part < end; part = next) {
    next = part->end;
    if (moves_loops(change) && part == change->inner->loops[change->top]) {
      run_band(state);
    } else if (part->kind == MPROF_PART_LOOP) {
      run_unit(state, (struct unit){part, part + 1, part->end, false}, part->depth,
               share_of(state, limit, loops));
    } else if (is_access(part)) {
      while (next < end && is_access(next))
        next++;
      run_accesses(state, part, next, 0, 1, UINT64_MAX);
    }
  }
}

/* Once a slice has pushed all that came before it out of a stage, a new line surely misses there.
 */
static bool has_filled(const struct replaying *state, int stage) {
  const struct hardware *hardware = state->hardware;
  return state->is_cut &&
         hardware->lines_seen << hardware->line_shift >= 2 * hardware->capacity[stage];
}

static void add_epoch(struct miss_rates *rates, const struct epoch *epoch, int stage,
                      double iterations, bool is_filled) {
  for (int is_new = 0; is_new < 2; is_new++)
    for (int is_prefetched = 0; is_prefetched < 2; is_prefetched++) {
      double rate = (double)tallied_at(&epoch->tallies[is_new][is_prefetched], stage) / iterations;
      (is_new && !is_filled ? rates->new_lines : rates->old_lines)[stage] += rate;
      rates->prefetched[stage] += is_prefetched ? rate : 0;
    }
}

static struct miss_rates rates_of(const struct replaying *state, struct history *history) {
  const struct epoch *last = current_epoch(history);
  last -= last > history->epochs && !last->iterations;
  const struct epoch *first = state->is_cut && last > history->epochs ? last - 1 : history->epochs;
  struct miss_rates rates = {.is_known = history->iterations};
  double iterations = 0;
  for (const struct epoch *epoch = first; epoch <= last; epoch++)
    iterations += (double)epoch->iterations;
  for (const struct epoch *epoch = first; rates.is_known && epoch <= last; epoch++)
    for (int stage = 0; stage < STAGES; stage++)
      add_epoch(&rates, epoch, stage, iterations, has_filled(state, stage));
  return rates;
}

uint64_t replay(const struct nest *nest, const struct change *change, struct slicing slicing,
                struct hardware *hardware, struct miss_rates *rates) {
  struct arena arena = {0};
  struct replaying *state = arena_allocate(&arena, sizeof *state);
  bool has_memory = state;
  for (int index = 0; has_memory && index < nest->count; index++)
    if (starts_piece(&nest->parts[index]))
      has_memory = (state->histories[index] = arena_allocate(&arena, sizeof(struct history)));
  uint64_t steps = 0;
  if (has_memory) {
    state->nest = nest;
    state->change = change;
    state->slicing = slicing;
    state->hardware = hardware;
    find_streams(state);
    hardware_empty(hardware);
    run_body(state, nest->parts, nest->parts->end, slicing.steps);
    hardware_flush(hardware);
    for (int index = 0; index < nest->count; index++)
      rates[index] = state->histories[index] ? rates_of(state, state->histories[index])
                                             : (struct miss_rates){0};
    steps = state->steps + 1 + hardware->capacity[DEPTH_LL] / BYTES_EMPTIED_IN_STEP;
  }
  arena_release(&arena);
  return steps;
}
