/* Says why each data access missed at each level.
 *
 * A miss is cold if the level never held the line, a conflict if an ideal cache (see lines.h) that
 * is given the same data accesses would have hit, and otherwise one of capacity. The cache analysis
 * tells which line each fetch evicted. Only the first level sees every access, so a line takes the
 * bytes that were used of it along to the outer levels when it leaves. */
#include "runtime/causes/causes.h"

#include "runtime/core/analysis.h"
#include "runtime/core/thread.h"

#include <stdlib.h>

enum { NEAR_LINES = 4, ALIGNED_LINES = 4 };

static enum level levels[MOST_DEPTHS];
static unsigned missed_flags[MOST_DEPTHS];
static int depths, private_depths;
static struct lines last_level;
static struct lock last_level_lock;
/* Stands for every access that is not counted. */
static _Alignas(TAG_MASK + 1) struct misser uncounted;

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
    missed_flags[depths] = EVENT_MISSED_D1 << (level - LEVEL_D1);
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

static void note_step(struct misser *misser, uint64_t address, unsigned shift) {
  int64_t step = (int64_t)(address - misser->last_address);
  int64_t lines = (int64_t)((address >> shift) - (misser->last_address >> shift));
  misser->totals.regular += step == misser->last_step || llabs(lines) <= NEAR_LINES;
  misser->totals.aligned += lines % ALIGNED_LINES == 0;
  misser->last_address = address;
  misser->last_step = step;
  /* Boyer and Moore's vote finds the stride of the majority, if there is one. */
  if (!misser->votes && step != misser->stride) {
    misser->stride = step;
    misser->totals.strided = 0;
  }
  misser->votes += step == misser->stride ? 1 : -1;
  misser->totals.strided += step == misser->stride;
}

static bool note_refetch(struct causes_thread *state, struct misser *misser,
                         const struct line *line, uint64_t offset) {
  const struct open_loop *loops = state->loops.items;
  size_t around = state->loops.count;
  while (around && loops[around - 1].entered > line->fetched_at)
    around--;
  bool is_carried = around && line->fetched_at < loops[around - 1].iterated;
  struct map_key key = {(uintptr_t)misser, is_carried ? (uintptr_t)loops[around - 1].node : 0};
  struct map_entry *entry = map_insert(&state->records.refetches, key);
  if (entry && !entry->pointer)
    entry->pointer = arena_allocate(&state->records.missers.arena, sizeof(struct refetches));
  struct refetches *refetches = entry ? entry->pointer : NULL;
  if (!refetches)
    return false;
  int64_t move = line->fetcher == misser ? (int64_t)(offset - line->offset) : 0;
  refetches->loop = state->loops.count ? loops[state->loops.count - 1].node : NULL;
  refetches->misses++;
  refetches->stepping += move && move == misser->last_move;
  refetches->fetches_between += state->fetches - line->fetched_at;
  misser->last_move = move;
  return true;
}

/* An access that needs more than the first level's ideal cache. */
struct miss {
  const struct event *access;
  struct misser *misser;
  const struct fill *fills, *fills_end;
  const struct misser *evictor; /* of the line that it lacked at the current level */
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
    victim->evictor = miss->misser;
  }
  /* It still seems to be held if code or a prefetch evicted it. */
  credit_fetcher(line, depth);
  miss->evictor = line->evictor;
  bool is_counted = miss->misser != &uncounted;
  if (depth == 0 && private_depths) {
    uint64_t offset = max_u64(miss->access->address, fill->line) - fill->line;
    if (is_counted && line->fetcher && !note_refetch(state, miss->misser, line, offset))
      return false;
    line->fetched_at = state->fetches++;
    line->offset = offset;
  }
  line->used = 0;
  line->fetcher = miss->misser;
  line->evictor = NULL;
  if (is_counted)
    miss->misser->totals.levels[depth].fetches++;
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
  if (!(access->flags & missed_flags[depth]) || miss->misser == &uncounted)
    return true;
  miss->misser->totals.levels[depth].misses[cause]++;
  if (depth == 0)
    note_step(miss->misser, access->address, lines->shift);
  if (cause == CAUSE_COLD)
    return true;
  struct map_key key = {(uintptr_t)miss->misser, evictor_tag(miss->evictor, depth, cause)};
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
  if (batch->counted && access->flags & missed_flags[0])
    miss.misser = touch_of(&state->records.missers, use_state(access->use, &causes_analysis),
                           access, sizeof *miss.misser);
  bool has_memory = miss.misser, is_contended = threads_are_many;
  if (is_contended)
    lock_acquire(&last_level_lock);
  for (int depth = 0; has_memory && depth < depths; depth++) {
    has_memory = visit_level(state, &miss, depth);
    if (!(access->flags & missed_flags[depth]))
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
  unsigned shift = first->shift, unit_shift = first->unit_shift, missed = missed_flags[0];
  uint64_t line_size = UINT64_C(1) << shift, longest_hit = private_depths ? line_size : 0;
  for (const struct event *event = batch->events, *end = event + batch->count; event < end;
       event++) {
    if (!event_is_access(event)) {
      if (!follow_loops(state, event))
        return false;
      continue;
    }
    uint64_t offset = event->address & (line_size - 1);
    if (event->flags & missed || offset + event->size > longest_hit) {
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
  if (line->fetcher != &uncounted && line->fetcher->touch.use->frame->thread == thread)
    line->fetcher = &uncounted;
}

static void reset_thread(struct thread *thread) {
  struct causes_thread *state = thread_state(thread, &causes_analysis);
  lock_acquire(&last_level_lock);
  for (int depth = 0; depth < depths && state->lines[depth]; depth++)
    lines_visit_held(state->lines[depth], disown, thread);
  for (struct touch *touch = state->records.missers.newest; touch; touch = touch->next)
    ((struct misser *)touch)->totals = (struct miss_totals){0};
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
  for (struct touch *touch = state->records.missers.newest; touch; touch = touch->next)
    for (int depth = 0; depth < depths; depth++)
      ((struct misser *)touch)->totals.levels[depth].units_in_use = 0;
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
    .wants = WANTS_ACCESSES | WANTS_FILLS | WANTS_TREE,
    .thread_size = sizeof(struct causes_thread),
    .use_size = sizeof(struct touch *),
    .start = start,
    .start_thread = start_thread,
    .consume = consume,
    .end_thread = end_thread,
    .reset_thread = reset_thread,
    .collect = collect,
};
