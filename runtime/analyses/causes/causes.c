/* Says why each data access missed at each level.
 *
 * A miss is cold if the level never held the line, a conflict if an ideal cache (see lines.h) that
 * is given the same data accesses would have hit, and otherwise one of capacity. The cache analysis
 * tells which line each fetch evicted. Only the first level sees every access, so a line takes the
 * bytes that were used of it along to the outer levels when it leaves. */
#include "runtime/analyses/causes/causes.h"

#include "runtime/events/analysis.h"
#include "runtime/model/thread.h"

#include <stdlib.h>

extern struct analysis causes_analysis;

enum { NEAR_LINES = 4, ALIGNED_LINES = 4 };

static enum level levels[MOST_DEPTHS];
static enum miss_level miss_levels[MOST_DEPTHS];
static int depths, private_depths;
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
  depths = private_depths = 0;
  lines_release(&last_level);
  for (enum level level = LEVEL_D1; level < LEVEL_COUNT; level++) {
    if (!settings.caches[level].size)
      continue;
    miss_levels[depths] = miss_level_of(level);
    levels[depths++] = level;
    private_depths += level != LEVEL_LL;
  }
  if (depths > private_depths)
    lines_start(&last_level, &settings.caches[LEVEL_LL]);
  return true;
}

static bool start_thread(struct thread *thread) {
  struct causes_thread *state = thread_state(thread, &causes_analysis);
  for (int depth = 0; depth < depths; depth++) {
    state->lines[depth] = depth < private_depths ? &state->private_lines[depth] : &last_level;
    if (depth < private_depths)
      lines_start(state->lines[depth], &settings.caches[levels[depth]]);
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
  for (int depth = 1; depth < depths; depth++) {
    struct lines *outer = state->lines[depth];
    struct line *same = outer->shift == first->shift ? line_at(outer, number) : NULL;
    if (same)
      same->used |= line->used;
    for (uint64_t rest = same ? 0 : line->used; rest; rest &= rest - 1)
      mark_used(outer, (number << first->shift) + (__builtin_ctzll(rest) << first->unit_shift),
                UINT64_C(1) << first->unit_shift);
  }
}

static uint64_t units_in(uint64_t mask) {
  return mask == UINT64_MAX ? 64 : (uint64_t)__builtin_popcountll(mask);
}

static void credit_fetcher(struct line *line, int depth) {
  if (line_is_held(line) && line->fetcher != &uncounted)
    line->fetcher->totals.levels[depth].units_used += units_in(line->used);
}

/* ---- Misses ---- */

static void note_step(struct miss_source *miss_source, uint64_t address, unsigned shift) {
  int64_t step = (int64_t)(address - miss_source->last_address);
  int64_t lines = (int64_t)((address >> shift) - (miss_source->last_address >> shift));
  miss_source->totals.regular += step == miss_source->last_step || llabs(lines) <= NEAR_LINES;
  miss_source->totals.aligned += lines % ALIGNED_LINES == 0;
  miss_source->last_address = address;
  miss_source->last_step = step;
  /* Boyer and Moore's vote finds the stride of the majority, if there is one. */
  if (!miss_source->votes && step != miss_source->stride) {
    miss_source->stride = step;
    miss_source->totals.strided = 0;
  }
  miss_source->votes += step == miss_source->stride ? 1 : -1;
  miss_source->totals.strided += step == miss_source->stride;
}

static bool note_refetch(struct causes_thread *state, struct miss_source *miss_source,
                         const struct line *line, uint64_t offset) {
  const struct open_loop *loops = state->loops.items;
  size_t around = state->loops.count;
  while (around && loops[around - 1].entered > line->fetched_at)
    around--;
  bool is_carried = around && line->fetched_at < loops[around - 1].iterated;
  struct map_key key = {(uintptr_t)miss_source, is_carried ? (uintptr_t)loops[around - 1].node : 0};
  struct map_entry *entry = map_insert(&state->records.refetches, key);
  if (entry && !entry->pointer)
    entry->pointer = arena_allocate(&state->records.miss_sources.arena, sizeof(struct refetches));
  struct refetches *refetches = entry ? entry->pointer : NULL;
  if (!refetches)
    return false;
  int64_t move = line->fetcher == miss_source ? (int64_t)(offset - line->offset) : 0;
  refetches->loop = state->loops.count ? loops[state->loops.count - 1].node : NULL;
  refetches->misses++;
  refetches->stepping += move && move == miss_source->last_move;
  refetches->fetches_between += state->fetches - line->fetched_at;
  miss_source->last_move = move;
  return true;
}

/* An access that needs more than the first level's ideal cache. */
struct miss {
  const struct event *access;
  struct miss_source *miss_source;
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
    victim->evictor = miss->miss_source;
  }
  /* It still seems to be held if code or a prefetch evicted it. */
  credit_fetcher(line, depth);
  miss->evictor = line->evictor;
  bool is_counted = miss->miss_source != &uncounted;
  if (depth == 0 && private_depths) {
    uint64_t offset = max_u64(miss->access->address, fill->line) - fill->line;
    if (is_counted && line->fetcher && !note_refetch(state, miss->miss_source, line, offset))
      return false;
    line->fetched_at = state->fetches++;
    line->offset = offset;
  }
  line->used = 0;
  line->fetcher = miss->miss_source;
  line->evictor = NULL;
  if (is_counted)
    miss->miss_source->totals.levels[depth].fetches++;
  return true;
}

static bool visit_level(struct causes_thread *state, struct miss *miss, int depth) {
  const struct event *access = miss->access;
  struct lines *lines = state->lines[depth];
  miss->evictor = NULL;
  for (const struct fill *fill = miss->fills; fill < miss->fills_end; fill++)
    if (fill->level == levels[depth] && !take_fill(state, miss, fill, depth))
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
    cause = max_u64(cause, line_access(lines, line, is_store));
    if (is_store && !lines->write_allocate && line->evictor)
      miss->evictor = line->evictor;
  }
  if (!event_missed(access, miss_levels[depth]) || miss->miss_source == &uncounted)
    return true;
  miss->miss_source->totals.levels[depth].misses[cause]++;
  if (depth == 0)
    note_step(miss->miss_source, access->address, lines->shift);
  if (cause == CAUSE_COLD)
    return true;
  struct map_key key = {(uintptr_t)miss->miss_source, evictor_tag(miss->evictor, depth, cause)};
  struct map_entry *entry = map_insert(&state->records.evictions, key);
  if (entry)
    entry->number++;
  return entry;
}

/* Moves *fills past those of the access. */
__attribute__((noinline)) static bool explain(struct causes_thread *state,
                                              const struct batch *batch, const struct event *access,
                                              const struct fill **fills) {
  struct miss miss = {access, &uncounted, *fills, *fills, NULL};
  while (miss.fills_end != batch->fills + batch->fill_count &&
         miss.fills_end->event == access - batch->events)
    miss.fills_end++;
  *fills = miss.fills_end;
  if (batch->counted && event_missed(access, miss_levels[0]))
    miss.miss_source =
        site_object_of(&state->records.miss_sources, site_state(access->site, &causes_analysis),
                       access, sizeof *miss.miss_source);
  bool has_memory = miss.miss_source, is_contended = threads_are_many;
  if (is_contended)
    lock_acquire(&last_level_lock);
  for (int depth = 0; has_memory && depth < depths; depth++) {
    has_memory = visit_level(state, &miss, depth);
    if (!event_missed(access, miss_levels[depth]))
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

static bool consume(struct thread *thread, struct batch *batch) {
  if (!depths)
    return true;
  struct causes_thread *state = thread_state(thread, &causes_analysis);
  struct lines *first = state->lines[0];
  const struct fill *fills = batch->fills;
  unsigned shift = first->shift, unit_shift = first->unit_shift;
  enum miss_level first_level = miss_levels[0];
  uint64_t line_size = UINT64_C(1) << shift, longest_hit = private_depths ? line_size : 0;
  for (const struct event *event = batch->events, *end = event + batch->count; event < end;
       event++) {
    if (!event_is_access(event)) {
      if (!follow_loops(state, event))
        return false;
      continue;
    }
    uint64_t offset = event->address & (line_size - 1);
    if (event_missed(event, first_level) || offset + event->size > longest_hit) {
      if (!explain(state, batch, event, &fills))
        return false;
      continue;
    }
    struct line *line = line_at(first, event->address >> shift);
    if (!line)
      return false;
    line->used |= unit_mask(offset, event->size, unit_shift);
    if (line != first->ring.older)
      line_access(first, line, event->kind == EVENT_STORE);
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
  if (!private_depths || !state->lines[0])
    return;
  lock_acquire(&last_level_lock);
  lines_visit_held(state->lines[0], pass_on_used, state);
  lock_release(&last_level_lock);
  for (int depth = 0; depth < private_depths; depth++) {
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
  for (int depth = 0; depth < depths && state->lines[depth]; depth++)
    lines_visit_held(state->lines[depth], disown, thread);
  for (struct site_object *site_object = state->records.miss_sources.newest; site_object;
       site_object = site_object->next)
    ((struct miss_source *)site_object)->totals = (struct miss_totals){0};
  lock_release(&last_level_lock);
  map_release(&state->records.evictions);
  for (struct map_entry *entry = NULL; (entry = map_next(&state->records.refetches, entry));)
    if (entry->pointer)
      *(struct refetches *)entry->pointer = (struct refetches){0};
}

static void count_in_use(struct line *line, uint64_t number, void *depth) {
  (void)number;
  line->fetcher->totals.levels[*(int *)depth].units_in_use += units_in(line->used);
}

static void count_private_in_use(struct causes_thread *state) {
  for (struct site_object *site_object = state->records.miss_sources.newest; site_object;
       site_object = site_object->next)
    for (int depth = 0; depth < depths; depth++)
      ((struct miss_source *)site_object)->totals.levels[depth].units_in_use = 0;
  if (private_depths)
    lines_visit_held(&state->private_lines[0], pass_on_used, state);
  for (int depth = 0; depth < private_depths; depth++)
    lines_visit_held(&state->private_lines[depth], count_in_use, &depth);
}

static void collect(struct collector *collector) {
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    count_private_in_use(thread_state(thread, &causes_analysis));
  lines_visit_held(&last_level, count_in_use, &private_depths);
  for (const struct thread *thread = threads_first(); thread; thread = thread->next) {
    const struct causes_thread *state = thread_state(thread, &causes_analysis);
    collect_miss_records(collector, &state->records, levels, depths);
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
