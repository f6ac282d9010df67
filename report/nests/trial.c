#include "report/nests/trial.h"

#include "report/cost_model.h"

#include <string.h>

enum {
  REPLAYS_IN_BUDGET = 20, /* a nest takes about half as many, which leaves time for the next */
  SHORTEST_SLICE = 1 << 14,
  LONGEST_SLICE = 1 << 22,
  VECTOR_GAIN = 2,     /* the least that vectorising gives: two lanes */
  SHORTEST_CHAIN = 32, /* in iterations */
  TRIPS_OF_ENTRY = 4,  /* starting a loop costs about as much as so many of its iterations */
};

/* A model fits if it gets no more than this share wrong. */
static const double largest_misfit = 1.0 / 3;

row_id loop_row_of(const struct profile *profile, const struct part *loop) {
  const struct place_row *place = profile_place(profile, loop->place);
  return profile_find_loop(profile, (struct loop_row){.file = place->file,
                                                      .line = place->line,
                                                      .column = place->column,
                                                      .function = place->within});
}

static const struct costs *costs_at(const struct profile *profile, row_id place) {
  row_id line = profile_place(profile, place)->line
                    ? profile_find_line(profile, (struct line_row){.place = place})
                    : 0;
  return &profile_line(profile, line)->self;
}

static double instructions_in(const struct profile *profile, const struct part *loop) {
  row_id row = loop_row_of(profile, loop), function = profile_place(profile, loop->place)->function;
  uint64_t instructions = 0;
  for (row_id id = 1; row && id <= profile_node_count(profile); id++) {
    const struct node_row *node = profile_node(profile, id);
    instructions += node->loop == row && node->function == function ? node->self.of[COST_IR] : 0;
  }
  return (double)instructions;
}

/* Of the accesses at one place, the first of the deepest answers for what the place cost. */
static bool answers_for_place(const struct nest *nest, const struct part *access) {
  FOR_EACH_WITHIN (other, nest->parts)
    if (is_linear_access(other) && other->place == access->place &&
        (other->depth > access->depth || (other->depth == access->depth && other < access)))
      return false;
  return true;
}

/* Vectorising and unrolling keep the bytes that a place moves. Hoisting can only lower them. */
static double runs_by_bytes(const struct bench *bench, const struct part *access) {
  int64_t sizes[2] = {0};
  FOR_EACH_WITHIN (other, access->loops[access->depth - 1])
    if (is_linear_access(other) && other->place == access->place && other->depth == access->depth)
      sizes[other->kind == MPROF_PART_STORE] += other->extent.constant;
  const struct costs *costs = costs_at(bench->profile, access->place);
  double reads = sizes[0] ? (double)costs->of[COST_BYTES_READ] / (double)sizes[0] : 0;
  double writes = sizes[1] ? (double)costs->of[COST_BYTES_WRITTEN] / (double)sizes[1] : 0;
  return reads > writes ? reads : writes;
}

static bool starts_first_piece(const struct part *part) {
  FOR_EACH_PART (other, part->loops[part->depth - 1] + 1, part)
    if (is_access(other) && other->depth == part->depth)
      return false;
  return true;
}

static void measure_pieces(struct bench *bench) {
  const struct nest *nest = &bench->nest;
  memset(bench->pieces, 0, sizeof bench->pieces);
  struct piece *piece = bench->pieces;
  FOR_EACH_WITHIN (part, nest->parts) {
    if (starts_piece(part)) {
      piece = &bench->pieces[part - nest->parts];
      if (starts_first_piece(part))
        piece->instructions = instructions_in(bench->profile, part->loops[part->depth - 1]);
    }
    if (!is_linear_access(part) || !answers_for_place(nest, part))
      continue;
    double runs = runs_by_bytes(bench, part);
    piece->runs = runs > piece->runs ? runs : piece->runs;
    for (int stage = 0; stage < STAGES; stage++)
      piece->misses[stage] += misses_at(costs_at(bench->profile, part->place), stage);
  }
}

static uint64_t footprint_of(const struct nest *nest) {
  uint64_t bytes = 0;
  FOR_EACH_WITHIN (array, nest->parts) {
    int64_t high = array->range.low;
    FOR_EACH_WITHIN (part, nest->parts)
      if (is_linear_access(part) && part->array == array && part->range.high > high)
        high = part->range.high;
    bytes += (uint64_t)(high - array->range.low);
  }
  return bytes;
}

static bool run_replay(struct bench *bench, const struct change *change, struct miss_rates *rates) {
  uint64_t steps = bench->steps_left < bench->slicing.steps
                       ? 0
                       : replay(&bench->nest, change, bench->slicing, &bench->hardware, rates);
  bench->steps_left -= min_u64(steps, bench->steps_left);
  return steps;
}

/* The misses at one stage, over the whole run, of the pieces within a loop. */
struct stage_totals {
  double measured;
  struct replayed {
    double old_lines, new_lines, prefetched;
  } before, after;
};

static void add_rates(struct replayed *sum, const struct miss_rates *rates, int stage,
                      double runs) {
  sum->old_lines += rates->old_lines[stage] * runs;
  sum->new_lines += rates->new_lines[stage] * runs;
  sum->prefetched += rates->prefetched[stage] * runs;
}

static struct stage_totals total_up(const struct bench *bench, const struct part *loop,
                                    const struct miss_rates *changed, int stage) {
  struct stage_totals totals = {0};
  FOR_EACH_WITHIN (part, loop) {
    ptrdiff_t index = part - bench->nest.parts;
    if (!bench->unchanged[index].is_known || !changed[index].is_known)
      continue;
    totals.measured += (double)bench->pieces[index].misses[stage];
    add_rates(&totals.before, &bench->unchanged[index], stage, bench->pieces[index].runs);
    add_rates(&totals.after, &changed[index], stage, bench->pieces[index].runs);
  }
  return totals;
}

static double clamp(double value, double low, double high) {
  return value < low ? low : value > high ? high : value;
}

/* Of the lines that were new to the slice, as many miss as it takes to explain the measurement. */
static double modelled_before(const struct stage_totals *totals) {
  return clamp(totals->measured, totals->before.old_lines,
               totals->before.old_lines + totals->before.new_lines);
}

/* If the stage holds all of the nest's data, no order of the loops changes the misses on new lines.
 * Otherwise they keep their share, and any further new lines miss. */
static double predicted(const struct stage_totals *totals, bool holds_all) {
  double before = modelled_before(totals), new_misses = before - totals->before.old_lines;
  double more_new = totals->after.new_lines - totals->before.new_lines;
  if (!holds_all)
    new_misses += more_new < 0 ? more_new * new_misses / totals->before.new_lines : more_new;
  double after = totals->after.old_lines + new_misses;
  /* A small error is that of the slice, and says nothing of the change. Of a large one, what the
   * model did not explain stays, and what it overstated is scaled away. */
  double error = before - totals->measured, tolerance = totals->measured * largest_misfit;
  if (error >= -tolerance && error <= tolerance)
    return after;
  return error > 0 && after <= before ? after * totals->measured / before : after - error;
}

/* The share of the misses' cycles that the unchanged replay gets wrong. */
static double misfit_of(const struct bench *bench, const struct part *loop) {
  double measured = 0, misfit = 0;
  for (int stage = 0; stage < DATA_LEVELS; stage++) {
    struct stage_totals totals = total_up(bench, loop, bench->unchanged, stage);
    double error = modelled_before(&totals) - totals.measured;
    misfit += (error < 0 ? -error : error) * (double)bench->hardware.cycles[stage];
    measured += totals.measured * (double)bench->hardware.cycles[stage];
  }
  /* A few misses do not matter where the TLB is the problem. */
  struct stage_totals pages = total_up(bench, loop, bench->unchanged, DATA_LEVELS);
  measured += pages.measured * (double)bench->hardware.cycles[DATA_LEVELS];
  return misfit / (measured + 1);
}

/* Positive if the loops grow with the outermost counter, and negative if they shrink. */
static int64_t growth_of(const struct part *loop) {
  int64_t growth = 0;
  for (int depth = 1; depth <= loop->depth; depth++)
    growth += loop->loops[depth]->extent.factors[0];
  return growth;
}

bool bench_prepare(struct bench *bench, const struct part *access) {
  const struct costs *costs = costs_at(bench->profile, access->place);
  uint64_t width = mean_access_size(costs);
  bench->slicing = (struct slicing){
      .steps =
          min_u64(max_u64(bench->steps_left / REPLAYS_IN_BUDGET, SHORTEST_SLICE), LONGEST_SLICE),
      .lanes = (int64_t)min_u64(max_u64(width / (uint64_t)access->extent.constant, 1), USUAL_LINE)};
  bench->footprint = footprint_of(&bench->nest);
  measure_pieces(bench);
  const struct part *loop = access->loops[access->depth - 1];
  struct change change = no_change(loop);
  /* Most of a triangle's work lies towards its wide end. How far depends on where it starts to
   * miss. */
  static const int triangle_eighths[] = {6, 7, 4};
  int64_t growth = growth_of(loop);
  for (size_t attempt = 0; attempt < (growth ? COUNT_OF(triangle_eighths) : 1); attempt++) {
    bench->slicing.eighths = !growth      ? 4
                             : growth > 0 ? triangle_eighths[attempt]
                                          : 8 - triangle_eighths[attempt];
    if (!run_replay(bench, &change, bench->unchanged))
      return false;
    bench->fits = misfit_of(bench, loop) <= largest_misfit;
    if (bench->fits)
      break;
  }
  /* A replay takes stores for loads, which is right only if both fetch their line. */
  FOR_EACH_WITHIN (part, loop)
    bench->fits &= part->kind != MPROF_PART_STORE || bench->hardware.stores_fetch;
  return true;
}

/* A prefetcher stops at the end of a page, and so hides no miss of the TLB. */
static double prefetched_share(const struct replayed *misses, int stage) {
  double all = misses->old_lines + misses->new_lines;
  return stage >= DATA_LEVELS ? 0 : all > 0 ? misses->prefetched / all : 1;
}

static void add_misses(const struct bench *bench, struct cycles *sum, int stage, double misses,
                       double prefetched) {
  double whole = misses * (double)bench->hardware.cycles[stage];
  sum->memory += whole * (prefetched / PREFETCHED_OVERLAP + (1 - prefetched) / INDEPENDENT_OVERLAP);
  sum->best_memory += whole / PREFETCHED_OVERLAP;
  sum->outer_memory += stage != 0 && stage != DATA_LEVELS ? whole / PREFETCHED_OVERLAP : 0;
}

/* Whether the compiler could vectorise a loop's body along the loop at a depth. */
static bool vectorises(const struct part *loop, int depth) {
  FOR_EACH_WITHIN (part, loop) {
    bool is_exact_sum =
        (part->flags & (MPROF_PART_REDUCES | MPROF_PART_ROUNDS)) == MPROF_PART_REDUCES;
    bool is_contiguous = stride_of(part, depth)
                             ? stride_of(part, depth) == (uint64_t)part->extent.constant
                             : part->kind == MPROF_PART_LOAD;
    if (part->kind == MPROF_PART_SCALAR ? depth == loop->depth && !is_exact_sum
                                        : !is_linear_access(part) || !is_contiguous)
      return false;
  }
  return true;
}

static double work_factor(const struct change *change, const struct part *loop) {
  int depth = change->order[loop->depth];
  double factor = change->tiles[depth] ? 1 + TRIPS_OF_ENTRY / (double)change->tiles[depth] : 1;
  return factor * (vectorises(loop, loop->depth) ? VECTOR_GAIN : 1) /
         (vectorises(loop, depth) ? VECTOR_GAIN : 1);
}

static double work_within(const struct bench *bench, const struct part *first,
                          const struct part *end) {
  double instructions = 0;
  FOR_EACH_PART (part, first, end)
    instructions += bench->pieces[part - bench->nest.parts].instructions;
  return instructions / INSTRUCTIONS_PER_CYCLE;
}

/* Whether a load gets what the iteration before, of the loop at a depth, stored. */
static bool is_recurrent(const struct part *load, int depth) {
  FOR_EACH_WITHIN (store, load->loops[load->depth - 1])
    if (store->kind == MPROF_PART_STORE && !is_irregular(store) &&
        memcmp(store->start.factors, load->start.factors, sizeof load->start.factors) == 0 &&
        store->start.constant - load->start.constant == load->start.factors[depth])
      return true;
  return false;
}

/* For an innermost loop's body, run along the loop at a depth. The processor overlaps the chains of
 * entries that are short. */
static double chain_of(const struct bench *bench, const struct part *loop, int depth) {
  struct interval range = loop->loops[depth]->range;
  uint64_t latency = 0;
  double runs = 0;
  FOR_EACH_WITHIN (part, loop) {
    if (part->kind == MPROF_PART_LOOP)
      return 0;
    bool waits = part->kind == MPROF_PART_SCALAR
                     ? depth == loop->depth || !(part->flags & MPROF_PART_FRESH)
                     : part->kind == MPROF_PART_LOAD && is_recurrent(part, depth);
    latency = max_u64(latency, waits ? part->latency : 0);
    runs += bench->pieces[part - bench->nest.parts].runs;
  }
  return range.high - range.low < SHORTEST_CHAIN ? 0 : runs * (double)latency;
}

static void add_chains(const struct bench *bench, const struct part *scope,
                       struct outcome *outcome) {
  FOR_EACH_PART (loop, scope, scope->end)
    if (loop->kind == MPROF_PART_LOOP && !is_irregular(loop))
      outcome->before.chain += chain_of(bench, loop, loop->depth);
  const struct change *change = &outcome->change;
  outcome->after.chain = outcome->before.chain;
  for (struct unit unit = {0}; moves_loops(change) && next_unit(change, &unit);)
    if (unit.is_changed)
      outcome->after.chain += chain_of(bench, unit.loop, change->order[unit.loop->depth]) -
                              chain_of(bench, unit.loop, unit.loop->depth);
}

bool bench_try(struct bench *bench, struct outcome *outcome) {
  const struct change *change = &outcome->change;
  if (!run_replay(bench, change, bench->changed))
    return false;
  const struct part *scope = change->inner->loops[moves_loops(change) ? change->top : 0];
  for (int stage = 0; stage < STAGES; stage++) {
    struct stage_totals totals = total_up(bench, scope, bench->changed, stage);
    double after = predicted(&totals, bench->footprint <= bench->hardware.capacity[stage]);
    outcome->misses_before[stage] = (uint64_t)totals.measured;
    outcome->misses_after[stage] =
        bench->hardware.cycles[stage] ? (uint64_t)clamp(after, 0, 1e18) : 0;
    /* A stream that tiles cut up goes on in the next tile, where a prefetcher takes it up again. */
    double was_prefetched = prefetched_share(&totals.before, stage);
    double now_prefetched =
        clamp(prefetched_share(&totals.after, stage), is_tiling(change) ? was_prefetched : 0, 1);
    add_misses(bench, &outcome->before, stage, totals.measured, was_prefetched);
    add_misses(bench, &outcome->after, stage, after, now_prefetched);
  }
  add_chains(bench, scope, outcome);
  outcome->before.work = outcome->after.work = work_within(bench, scope, scope->end);
  for (struct unit unit = {0}; moves_loops(change) && next_unit(change, &unit);)
    if (unit.is_changed)
      outcome->after.work +=
          work_within(bench, unit.first, unit.end) * (work_factor(change, unit.loop) - 1);
  return true;
}
