/* Says why each data access missed at each level.
 *
 * Each level has an ideal cache, which is given the same data accesses. The cache analysis
 * tells which line each fetch evicted. Only the first level sees every access, so a line takes the
 * bytes that were used of it along to the outer levels when it leaves. */
#include "runtime/analyses/causes/lines.h"
#include "runtime/misses/records.h"

#include "runtime/events/analysis.h"
#include "runtime/model/thread.h"

extern struct analysis causes_analysis;

static struct data_depths depths;
static struct lines last_level;
static struct lock last_level_lock;
/* Stands for every access that is not counted. */
static _Alignas(TAG_MASK + 1) struct miss_source uncounted;

/* Times are the thread's counts of first-level fetches. */
struct open_loop {
  const struct node *node;
  uint64_t entered, iterated;
};

struct causes_thread {
  struct lines *lines[MOST_DEPTHS], private_lines[MOST_DEPTHS - 1];
  struct miss_records records;
  struct vector loops; /* outermost first */
  uint64_t fetches;
};

static bool start(void) {
  depths = data_depths_of(settings.caches);
  lines_release(&last_level);
  if (depths.count > depths.private_count)
    lines_start(&last_level, &settings.caches[LEVEL_LL]);
  return true;
}

static bool start_thread(struct thread *thread) {
  struct causes_thread *state = thread_state(thread, &causes_analysis);
  for (int depth = 0; depth < depths.count; depth++) {
    state->lines[depth] = depth < depths.private_count ? &state->private_lines[depth] : &last_level;
    if (depth < depths.private_count)
      lines_start(state->lines[depth], &settings.caches[depths.levels[depth]]);
  }
  return true;
}

/* ---- Bytes used ---- */

static void mark_used(struct lines *lines, uint64_t address, uint64_t size) {
  uint64_t line_size = UINT64_C(1) << lines->shift;
  for (uint64_t end = address + size, piece; address < end; address += piece) {
    uint64_t offset = address & (line_size - 1);
    piece = min_u64(end - address, line_size - offset);
    struct line *line = line_at(lines, address >> lines->shift);
    if (line)
      line->used |= unit_mask(offset, piece, lines->unit_shift);
  }
}

static void pass_on_used(struct line *line, uint64_t number, void *context) {
  const struct causes_thread *state = context;
  const struct lines *first = state->lines[0];
  for (int depth = 1; depth < depths.count; depth++) {
    struct lines *outer = state->lines[depth];
    struct line *same = outer->shift == first->shift ? line_at(outer, number) : NULL;
    if (same)
      same->used |= line->used;
    for (uint64_t rest = same ? 0 : line->used; rest; rest &= rest - 1)
      mark_used(outer, (number << first->shift) + (__builtin_ctzll(rest) << first->unit_shift),
                UINT64_C(1) << first->unit_shift);
  }
}

static void credit_fetcher(struct line *line, int depth) {
  if (line_is_held(line) && line->fetcher != &uncounted)
    line->fetcher->totals.levels[depth].units_used += units_in(line->used);
}

/* ---- Misses ---- */

static bool count_refetch(struct causes_thread *state, struct miss_source *source,
                          const struct line *line, uint64_t offset) {
  const struct open_loop *loops = state->loops.items;
  size_t around = state->loops.count;
  while (around && loops[around - 1].entered > line->fetched_at)
    around--;
  bool is_carried = around && line->fetched_at < loops[around - 1].iterated;
  struct refetch refetch = {
      line, offset, state->loops.count ? loops[state->loops.count - 1].node : NULL,
      is_carried ? loops[around - 1].node : NULL, state->fetches - line->fetched_at};
  return note_refetch(&state->records, source, refetch, 1);
}

/* An access that needs more than the first level's ideal cache. */
struct miss {
  const struct event *access;
  struct miss_source *source;
  const struct fill *fills, *fills_end;
  const struct miss_source *evictor; /* of the line that it lacked at the current level */
};

static bool take_fill(struct causes_thread *state, struct miss *miss, const struct fill *fill,
                      int depth) {
  struct lines *lines = state->lines[depth];
  struct line *line = line_at(lines, fill->line >> lines->shift);
  if (!line)
    return false;
  struct line *victim =
      fill->evicted == NO_LINE ? NULL : line_at(lines, fill->evicted >> lines->shift);
  if (victim) {
    if (depth == 0)
      pass_on_used(victim, fill->evicted >> lines->shift, state);
    credit_fetcher(victim, depth);
    victim->evictor = miss->source;
  }
  /* It still seems to be held if code or a prefetch evicted it. */
  credit_fetcher(line, depth);
  miss->evictor = line->evictor;
  bool is_counted = miss->source != &uncounted;
  if (depth == 0 && depths.private_count) {
    uint64_t offset = max_u64(miss->access->address, fill->line) - fill->line;
    if (is_counted && line->fetcher && !count_refetch(state, miss->source, line, offset))
      return false;
    line->fetched_at = state->fetches++;
    line->offset = offset;
  }
  line->used = 0;
  line->fetcher = miss->source;
  line->evictor = NULL;
  if (is_counted)
    miss->source->totals.levels[depth].fetches++;
  return true;
}

static bool visit_level(struct causes_thread *state, struct miss *miss, int depth) {
  const struct event *access = miss->access;
  struct lines *lines = state->lines[depth];
  miss->evictor = NULL;
  for (const struct fill *fill = miss->fills; fill < miss->fills_end; fill++)
    if (fill->level == depths.levels[depth] && !take_fill(state, miss, fill, depth))
      return false;

  enum cause cause = CAUSE_CONFLICT;
  bool is_store = access->kind == EVENT_STORE;
  uint64_t line_size = UINT64_C(1) << lines->shift;
  for (uint64_t at = access->address, end = at + access->size, piece; at < end; at += piece) {
    uint64_t offset = at & (line_size - 1);
    piece = min_u64(end - at, line_size - offset);
    struct line *line = line_at(lines, at >> lines->shift);
    if (!line)
      return false;
    line->used |= unit_mask(offset, piece, lines->unit_shift);
    cause = max_u64(cause, ideal_access(&lines->ideal, line, is_store));
    if (is_store && !lines->ideal.write_allocate && line->evictor)
      miss->evictor = line->evictor;
  }
  if (!missed_at(&depths, access, depth) || miss->source == &uncounted)
    return true;
  miss->source->totals.levels[depth].misses[cause]++;
  if (depth == 0)
    note_step(miss->source, access->address, lines->shift, 1);
  return cause == CAUSE_COLD ||
         note_eviction(&state->records, miss->source, miss->evictor, depth, cause, 1);
}

/* Moves *fills past those of the access. */
__attribute__((noinline)) static bool classify(struct causes_thread *state,
                                               const struct batch *batch,
                                               const struct event *access,
                                               const struct fill **fills) {
  struct miss miss = {access, &uncounted, *fills, *fills, NULL};
  while (miss.fills_end != batch->fills + batch->fill_count &&
         miss.fills_end->event == access - batch->events)
    miss.fills_end++;
  *fills = miss.fills_end;
  if (batch->counted && missed_at(&depths, access, 0))
    miss.source =
        site_object_of(&state->records.miss_sources, site_state(access->site, &causes_analysis),
                       access, sizeof *miss.source);
  bool has_memory = miss.source, is_contended = threads_are_many;
  if (is_contended)
    lock_acquire(&last_level_lock);
  for (int depth = 0; has_memory && depth < depths.count; depth++) {
    has_memory = visit_level(state, &miss, depth);
    if (!missed_at(&depths, access, depth))
      break;
  }
  if (is_contended)
    lock_release(&last_level_lock);
  return has_memory;
}

static bool follow_loops(struct causes_thread *state, const struct event *event) {
  struct open_loop *loops = state->loops.items;
  if (event->kind == EVENT_ITERATE) {
    loops[state->loops.count - 1].iterated = state->fetches;
  } else if (event->kind == EVENT_LEAVE) {
    state->loops.count -= event->node->loop != MPROF_NONE;
  } else if (event->kind == EVENT_ENTER && event->node->loop != MPROF_NONE) {
    struct open_loop *loop = vector_extend(&state->loops, sizeof *loop, 1);
    if (!loop)
      return false;
    *loop = (struct open_loop){event->node, state->fetches, state->fetches};
  }
  return true;
}

static void prefetch_lines(struct causes_thread *state, const struct batch *batch) {
  /* Other threads change the hints of the last level. */
  int count = threads_are_many ? depths.private_count : depths.count;
  FOR_EACH_FILL (fill, batch) {
    for (int depth = 0; depth < count; depth++) {
      struct lines *lines = state->lines[depth];
      if (fill->level == depths.levels[0] || fill->level == depths.levels[depth]) {
        line_prefetch(lines, fill->line);
        line_prefetch(lines, fill->evicted);
      }
    }
  }
}

static bool consume(struct thread *thread, struct batch *batch) {
  if (!depths.count)
    return true;
  struct causes_thread *state = thread_state(thread, &causes_analysis);
  struct lines *first = state->lines[0];
  prefetch_lines(state, batch);
  const struct fill *fills = batch->fills;
  unsigned shift = first->shift, unit_shift = first->unit_shift;
  enum miss_level first_level = miss_level_of(depths.levels[0]);
  uint64_t line_size = UINT64_C(1) << shift, longest_hit = depths.private_count ? line_size : 0;
  for (const struct event *event = batch->events, *end = event + batch->count; event < end;
       event++) {
    if (!event_is_access(event)) {
      if (!follow_loops(state, event))
        return false;
      continue;
    }
    uint64_t offset = event->address & (line_size - 1);
    if (event_missed(event, first_level) || offset + event->size > longest_hit) {
      if (!classify(state, batch, event, &fills))
        return false;
      continue;
    }
    struct line *line = line_at(first, event->address >> shift);
    if (!line)
      return false;
    line->used |= unit_mask(offset, event->size, unit_shift);
    if (line != first->ideal.ring.older)
      ideal_access(&first->ideal, line, event->kind == EVENT_STORE);
  }
  return true;
}

/* ---- Ending, resetting and collecting ---- */

static void credit_held(struct line *line, uint64_t number, void *depth) {
  (void)number;
  credit_fetcher(line, *(int *)depth);
}

static void end_thread(struct thread *thread) {
  struct causes_thread *state = thread_state(thread, &causes_analysis);
  if (!depths.private_count || !state->lines[0])
    return;
  lock_acquire(&last_level_lock);
  lines_visit_held(state->lines[0], pass_on_used, state);
  lock_release(&last_level_lock);
  for (int depth = 0; depth < depths.private_count; depth++) {
    lines_visit_held(state->lines[depth], credit_held, &depth);
    lines_release(state->lines[depth]);
  }
}

/* Lines that were fetched before a reset must not count as used after it. */
static void disown(struct line *line, uint64_t number, void *thread) {
  (void)number;
  if (line->fetcher != &uncounted && line->fetcher->site_object.site->frame->thread == thread)
    line->fetcher = &uncounted;
}

static void reset_thread(struct thread *thread) {
  struct causes_thread *state = thread_state(thread, &causes_analysis);
  lock_acquire(&last_level_lock);
  for (int depth = 0; depth < depths.count && state->lines[depth]; depth++)
    lines_visit_held(state->lines[depth], disown, thread);
  miss_records_reset(&state->records);
  lock_release(&last_level_lock);
}

static void count_in_use(struct line *line, uint64_t number, void *depth) {
  (void)number;
  line->fetcher->totals.levels[*(int *)depth].units_in_use += units_in(line->used);
}

static void count_private_in_use(struct causes_thread *state) {
  for (struct site_object *site_object = state->records.miss_sources.newest; site_object;
       site_object = site_object->next)
    for (int depth = 0; depth < depths.count; depth++)
      ((struct miss_source *)site_object)->totals.levels[depth].units_in_use = 0;
  if (depths.private_count)
    lines_visit_held(&state->private_lines[0], pass_on_used, state);
  for (int depth = 0; depth < depths.private_count; depth++)
    lines_visit_held(&state->private_lines[depth], count_in_use, &depth);
}

static void collect(struct collector *collector) {
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    count_private_in_use(thread_state(thread, &causes_analysis));
  lines_visit_held(&last_level, count_in_use, &depths.private_count);
  for (const struct thread *thread = threads_first(); thread; thread = thread->next) {
    const struct causes_thread *state = thread_state(thread, &causes_analysis);
    collect_miss_records(collector, &state->records, &depths, NULL);
  }
}

struct analysis causes_analysis = {
    .wants = WANTS_ACCESSES | WANTS_TREE,
    .inputs = NOTE_OBJECTS | NOTE_CACHE_MISSES | NOTE_FILLS,
    .thread_size = sizeof(struct causes_thread),
    .site_size = sizeof(struct site_object *),
    .start = start,
    .start_thread = start_thread,
    .consume = consume,
    .end_thread = end_thread,
    .reset_thread = reset_thread,
    .collect = collect,
};
