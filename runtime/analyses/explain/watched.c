#include "runtime/analyses/explain/watched.h"

#include "runtime/analyses/explain/state.h"
#include "simulator/line_sample.h"

enum { FIRST_STAMPS = 1 << 14, TIME_BITS = 48 };

/* Unless it is also the first, which stays each thread's own. */
static struct watched_level last_level;
static struct lock last_level_lock;

static bool is_shared(int depth) { return depth && depth >= explained_depths.private_count; }

static struct watched_level *level_at(struct watched_lines *watched, int depth) {
  return is_shared(depth) ? &last_level : &watched->levels[depth];
}

/* Another thread may have thinned out the shared level already. */
static bool is_still_watched(struct watched_lines *watched, int depth, uint64_t number) {
  uint64_t period = level_at(watched, depth)->period;
  return period == watched_period(watched) || sample_has(period, number);
}

static void lock_outer_levels(void) {
  if (threads_are_many)
    lock_acquire(&last_level_lock);
}

static void unlock_outer_levels(void) {
  if (threads_are_many)
    lock_release(&last_level_lock);
}

static void start_level(struct watched_level *level, int depth) {
  enum level which = depth < explained_depths.count ? explained_depths.levels[depth] : LEVEL_D1;
  watched_level_start(level, &settings.caches[which], settings.line_size, pace_period());
}

void watched_start(void) {
  start_level(&last_level, explained_depths.count ? explained_depths.count - 1 : 0);
}

bool watched_start_thread(struct watched_lines *watched) {
  for (int depth = 0; !is_shared(depth); depth++)
    start_level(&watched->levels[depth], depth);
  return stack_start(&watched->stack, FIRST_STAMPS);
}

bool watched_keep_pace(struct watched_lines *watched, uint64_t requests) {
  struct watched_level *first = &watched->levels[0];
  if (first->period == pace_period())
    pace_spend(watched->visits, requests, first->count);
  watched->visits = 0;
  uint64_t period = pace_period();
  if (period == first->period)
    return true;
  const struct watched_line *line;
  for (size_t position = 0; (line = watched_level_next(first, &position));)
    if (!sample_has(period, line->number))
      stack_forget(&watched->stack, line->id);
  bool has_memory = watched_level_thin_out(first, period);
  lock_outer_levels();
  for (int depth = 1; has_memory && depth < explained_depths.count; depth++)
    has_memory = watched_level_thin_out(level_at(watched, depth), period);
  unlock_outer_levels();
  return has_memory;
}

/* ---- Bytes used ---- */

static struct level_observed *observed_by(const struct miss_source *source, int depth) {
  return &((struct observations *)source)->seen.levels[depth];
}

static void add_usage(struct usage *usage, const struct line *line, uint64_t weight) {
  usage->lines += weight;
  usage->units += weight * units_in(line->used);
}

static void end_stay(const struct watched_level *level, struct line *line, int depth) {
  if (line->fetcher)
    add_usage(&observed_by(line->fetcher, depth)->ended, line, level->period);
  line->used = 0;
}

/* Only the first level sees every visit, so the others learn from it what was used. They must do so
 * at once, since another thread may end the line's stay in the last. */
static void use_units(struct watched_lines *watched, struct watched_line *first, uint64_t units) {
  if (!(units & ~first->line.used))
    return;
  first->line.used |= units;
  lock_outer_levels();
  const struct watched_line *line = first;
  for (int depth = 1; line->outer && is_still_watched(watched, depth, first->number); depth++) {
    line->outer->line.used |= units;
    line = line->outer;
  }
  unlock_outer_levels();
}

/* ---- Misses ---- */

/* The loop in an earlier iteration of which the line was last fetched, or NULL. */
static const struct node *carrier_of(const struct visit *visit, const struct line *line) {
  const struct site_loops *loops = explain_site(visit->event.site)->loops;
  uint64_t now = visit->event.clock,
           fetched = now - (now - line->fetched_at) % (UINT64_C(1) << TIME_BITS);
  for (unsigned index = 0; index < loops->count; index++)
    if (visit->loops[index].entered <= fetched)
      return fetched < visit->loops[index].iterated ? loops->of[index].node : NULL;
  return NULL;
}

struct miss {
  const struct visit *visit;
  struct observations *observations; /* NULL if it is not counted */
  uint64_t number;                   /* of the line */
};

static bool count_miss(struct explain_thread *state, const struct miss *miss,
                       const struct line *line, int depth, enum cause cause) {
  struct miss_source *source = &miss->observations->source;
  uint64_t weight = level_at(&state->watched, depth)->period;
  source->totals.levels[depth].misses[cause] += weight;
  observed_by(source, depth)->watched_misses++;
  return cause == CAUSE_COLD || !line->evictor ||
         note_eviction(&state->records, source, line->evictor, depth, cause, weight);
}

static bool reach_level(struct explain_thread *state, const struct miss *miss, struct line *line,
                        int depth) {
  struct watched_level *level = level_at(&state->watched, depth);
  const struct event *access = &miss->visit->event;
  enum cause cause = ideal_access(&level->ideal, line, access->kind == EVENT_STORE);
  if (!missed_at(&explained_depths, access, depth))
    return true;
  end_stay(level, line, depth);
  line->fetcher = miss->observations ? &miss->observations->source : NULL;
  return !miss->observations || count_miss(state, miss, line, depth, cause);
}

static bool reach_outer_levels(struct explain_thread *state, const struct miss *miss,
                               struct watched_line *line) {
  for (int depth = 1; depth < explained_depths.count &&
                      missed_at(&explained_depths, &miss->visit->event, depth - 1) &&
                      is_still_watched(&state->watched, depth, miss->number);
       depth++) {
    if (!line->outer)
      line->outer = watched_level_reach(level_at(&state->watched, depth), miss->number);
    line = line->outer;
    if (!line || !reach_level(state, miss, &line->line, depth))
      return false;
  }
  return true;
}

static bool miss_first_level(struct explain_thread *state, const struct miss *miss,
                             struct watched_line *first, uint64_t lines_between) {
  const struct visit *visit = miss->visit;
  struct line *line = &first->line;
  uint64_t offset = visit->event.address & (settings.line_size - 1),
           now = visit->event.clock % (UINT64_C(1) << TIME_BITS);
  /* The stream had been expected to use these units before it lost the line. */
  if (visit->is_streamed && line->fetched_at == now && line->used & ~visit->units)
    line->used &= ~visit->units;
  if (miss->observations && line->older) {
    const struct site_loops *loops = explain_site(visit->event.site)->loops;
    struct refetch refetch = {line, offset, loops->count ? loops->of[0].node : NULL,
                              carrier_of(visit, line), lines_between};
    if (!note_refetch(&state->records, &miss->observations->source, refetch,
                      watched_period(&state->watched)))
      return false;
  }
  line->fetched_at = now;
  line->offset = offset;
  lock_outer_levels();
  bool has_memory = reach_level(state, miss, line, 0) && reach_outer_levels(state, miss, first);
  unlock_outer_levels();
  return has_memory;
}

/* Each watched line in the stack stands for a period's worth. */
static bool count_reuse(struct explain_thread *state, const struct event *access, uint32_t depth) {
  uint64_t period = watched_period(&state->watched);
  unsigned bin = depth == STACK_COLD ? BIN_COLD : bin_of_size(depth * period * settings.line_size);
  if (depth == 1 || bin == BIN_SMALLEST)
    return true;
  struct histogram *histogram =
      histogram_of(&state->histograms, &explain_site(access->site)->histogram, access);
  return histogram && histogram_add(&state->histograms, histogram,
                                    (unsigned)min_u64(bin, BIN_COUNT - 1), period);
}

void watched_prefetch(const struct watched_lines *watched, const struct visit *visits,
                      size_t count) {
  for (enum hop hop = 0; watched->levels[0].count && hop < HOP_COUNT; hop++)
    for (const struct visit *visit = visits; visit != visits + count; visit++)
      if (visit->is_requested && visit->event.missed_levels)
        watched_level_prefetch(&watched->levels[0], visit->event.address >> explained_line_shift(),
                               hop);
}

bool watched_visit(struct explain_thread *state, struct visit *visit, bool counted) {
  struct watched_lines *watched = &state->watched;
  const struct event *access = &visit->event;
  struct miss miss = {visit, NULL, access->address >> explained_line_shift()};
  struct watched_line *first = watched_level_reach(&watched->levels[0], miss.number);
  uint32_t depth;
  watched->visits++;
  if (!first || !stack_touch(&watched->stack, first->id, 0, &depth))
    return false;
  bool has_missed = explained_depths.count && missed_at(&explained_depths, access, 0);
  /* A hot line's uses since the last census have not been seen. */
  depth = visit->is_hot && !has_missed && !visit->is_streamed ? 1 : depth;
  visit->is_hot = depth == 1 && !has_missed && watched_period(watched) > 1;
  if (counted && !count_reuse(state, access, depth))
    return false;
  if (has_missed) {
    miss.observations = counted ? observations_of(state, access) : NULL;
    if ((counted && !miss.observations) ||
        !miss_first_level(state, &miss, first, (uint64_t)depth * watched_period(watched)))
      return false;
  } else {
    ideal_access(&watched->levels[0].ideal, &first->line, access->kind == EVENT_STORE);
  }
  use_units(watched, first, visit->units);
  return true;
}

void watched_add_units(struct watched_lines *watched, uint64_t line, uint64_t units) {
  struct watched_line *first = watched_level_find(&watched->levels[0], line);
  watched->visits++;
  if (first)
    use_units(watched, first, units);
}

bool watched_note_eviction(struct explain_thread *state, const struct event *access, int depth,
                           uint64_t line) {
  struct observations *evictor = observations_of(state, access);
  lock_outer_levels();
  struct watched_level *level = level_at(&state->watched, depth);
  /* Its visit may be further on in the same batch. */
  struct watched_line *victim =
      evictor && sample_has(level->period, line) ? watched_level_reach(level, line) : NULL;
  if (victim)
    victim->line.evictor = &evictor->source;
  unlock_outer_levels();
  return evictor;
}

/* ---- Ending, resetting and collecting ---- */

void watched_end_thread(struct watched_lines *watched) {
  for (int depth = 0; !is_shared(depth); depth++) {
    struct watched_line *line;
    for (size_t position = 0; (line = watched_level_next(&watched->levels[depth], &position));)
      end_stay(&watched->levels[depth], &line->line, depth);
    watched_level_release(&watched->levels[depth]);
  }
  stack_release(&watched->stack);
}

void watched_disown(struct thread *thread) {
  lock_outer_levels();
  for (int depth = 0; depth < explained_depths.count; depth++) {
    const struct watched_level *level = level_at(&explain_thread(thread)->watched, depth);
    struct watched_line *each;
    for (size_t position = 0; (each = watched_level_next(level, &position));)
      if (each->line.fetcher && each->line.fetcher->site_object.site->frame->thread == thread)
        each->line.fetcher = NULL;
  }
  unlock_outer_levels();
}

static void count_ongoing(const struct watched_level *level, int depth) {
  const struct watched_line *each;
  for (size_t position = 0; (each = watched_level_next(level, &position));)
    if (each->line.fetcher)
      add_usage(&observed_by(each->line.fetcher, depth)->ongoing, &each->line, level->period);
}

void watched_count_ongoing(void) {
  for (const struct thread *thread = threads_first(); thread; thread = thread->next) {
    struct explain_thread *state = explain_thread(thread);
    for (struct site_object *each = state->records.miss_sources.newest; each; each = each->next)
      for (int depth = 0; depth < MOST_DEPTHS; depth++)
        observed_by((struct miss_source *)each, depth)->ongoing = (struct usage){0};
    for (int depth = 0; !is_shared(depth); depth++)
      count_ongoing(&state->watched.levels[depth], depth);
  }
  if (explained_depths.count)
    count_ongoing(&last_level, explained_depths.count - 1);
}
