#include "runtime/analyses/explain/explain.h"

#include "runtime/analyses/explain/estimates.h"
#include "runtime/analyses/explain/state.h"
#include "runtime/data/owners.h"
#include "simulator/line_sample.h"

struct data_depths explained_depths;

/* ---- Loops. The hooks read their times from the blocks' stamps, but events come too late. ---- */

struct explain_loop {
  struct loop_times times;         /* only if accesses are events */
  const struct site_loops *around; /* for all its sites; NULL until one needs it */
};

static struct explain_loop *explain_loop(const struct node *loop) {
  return node_state(loop, &explain_analysis);
}

static struct loop_times *times_of(const struct node *loop) { return &explain_loop(loop)->times; }

static const uint64_t *stamp_of(const struct node *loop, uint32_t block) {
  return &frame_blocks(loop->frame)[block].stamp;
}

/* NULL without memory. */
static const struct site_loops *list_loops_from(const struct node *loop) {
  struct site_loops *loops = arena_allocate(&loop->frame->thread->arena, sizeof *loops);
  for (; loops && loop && loops->count < MOST_VISIT_LOOPS;
       loop = enclosing_loop(loop->parent), loops->count++) {
    const struct mprof_loop *info = &loop->frame->function->loops[loop->loop];
    bool has_events = analyses_want(WANTS_ACCESSES);
    loops->of[loops->count].node = loop;
    loops->of[loops->count].entered =
        has_events ? &times_of(loop)->entered : stamp_of(loop, info->preheader);
    loops->of[loops->count].iterated =
        has_events ? &times_of(loop)->iterated : stamp_of(loop, info->body);
  }
  return loops;
}

void explain_find_loops(struct frame_site *site) {
  static const struct site_loops none;
  const struct node *loop = enclosing_loop(frame_node(site->frame, site_loop(site)));
  if (loop && !explain_loop(loop)->around)
    explain_loop(loop)->around = list_loops_from(loop);
  explain_site(site)->loops =
      loop && explain_loop(loop)->around ? explain_loop(loop)->around : &none;
}

/* ---- Visits ---- */

static bool count_in_census(struct explain_thread *state, const struct visit *visit) {
  const struct event *access = &visit->event;
  uint64_t weight = visit->is_in_census ? state->pace.access_weight : 0;
  struct observations *observations = observations_of(state, access);
  struct histogram *histogram =
      histogram_of(&state->histograms, &explain_site(access->site)->histogram, access);
  if (!observations || !histogram)
    return false;
  observations->seen.accesses += weight;
  histogram->accesses += weight;
  return true;
}

static bool looks_for_sharing(void) {
  return is_estimated(ANALYSIS_SHARING) && lines_may_be_shared();
}

static bool take_visit(struct explain_thread *state, struct visit *visit, bool counted) {
  struct event *event = &visit->event;
  bool notes_objects = is_estimated(ANALYSIS_OBJECTS);
  if (!event_is_access(event))
    return (!looks_for_sharing() || shared_sample_take(state, visit)) &&
           (!notes_objects || owners_follow(event));
  if (visit->units && !visit->is_requested && !visit->is_in_census && !lines_may_be_shared()) {
    watched_add_units(&state->watched, event->address >> explained_line_shift(), visit->units);
    return true;
  }
  if (notes_objects)
    event->object = object_of_access(event->site, event->address);
  if (counted && visit->units && looks_for_sharing() && !shared_sample_take(state, visit))
    return false;
  /* A visit to no units only introduces its site. */
  if ((!visit->units || (counted && visit->is_in_census)) && !count_in_census(state, visit))
    return false;
  return !visit->units ||
         !sample_has(watched_period(&state->watched), event->address >> explained_line_shift()) ||
         watched_visit(state, visit, counted);
}

bool explain_take(struct thread *thread, const struct visit_batch *batch) {
  struct explain_thread *state = explain_thread(thread);
  if (!owners_update())
    return false;
  pages_take(&state->pages, batch->requests, batch->request_count, batch->counted);
  watched_prefetch(&state->watched, batch->visits, batch->visit_count);
  size_t burst_count = batch->burst ? batch->request_count : 0, taken = 0;
  /* In order, as a block may be freed and its bytes allocated again. */
  for (struct visit *visit = batch->visits; visit != batch->visits + batch->visit_count; visit++) {
    for (; taken < burst_count && batch->first_position + taken < visit->position; taken++)
      if (!burst_take(state, &batch->burst[taken], batch->counted))
        return false;
    if (!take_visit(state, visit, batch->counted))
      return false;
  }
  for (; taken < burst_count; taken++)
    if (!burst_take(state, &batch->burst[taken], batch->counted))
      return false;
  bursts_pass(&state->bursts, batch->request_count - burst_count);
  return watched_keep_pace(&state->watched, batch->request_count);
}

bool explain_is_bursting(const struct thread *thread) {
  return analysis_is_running(ANALYSIS_EXPLAIN) && burst_is_due(&explain_thread(thread)->bursts);
}

static bool take_eviction(struct explain_thread *state, struct event *access, enum level level,
                          uint64_t evicted) {
  uint64_t line = evicted >> explained_line_shift();
  if (!sample_has(watched_period(&state->watched), line))
    return true;
  int depth = 0;
  while (explained_depths.levels[depth] != level)
    depth++;
  if (is_estimated(ANALYSIS_OBJECTS))
    access->object = object_of_access(access->site, access->address);
  return watched_note_eviction(state, access, depth, line);
}

void explain_note_eviction(struct frame_site *site, enum level level, uint64_t address,
                           uint64_t evicted) {
  struct event access = {.site = site, .address = address};
  if (!take_eviction(explain_thread(site->frame->thread), &access, level, evicted))
    analysis_stop(ANALYSIS_EXPLAIN);
}

void explain_thin_out(struct thread *thread) { pace_thin_out(&thread->watch); }

void explain_end_stretch(struct thread *thread, uint64_t clock) {
  pace_end_stretch(&explain_thread(thread)->pace, &thread->watch, clock);
}

void explain_begin_stretch(struct thread *thread, uint64_t clock) {
  pace_begin_stretch(&explain_thread(thread)->pace, &thread->watch, clock);
}

/* ---- Events ---- */

static bool visit_lines(struct thread *thread, const struct event *access, bool counted) {
  struct explain_thread *state = explain_thread(thread);
  FOR_EACH_LINE_PIECE (piece, access->address, access->size) {
    if (!thread->watch.every_access && !sample_has(thread->watch.period, piece.line))
      continue;
    struct visit visit = {.event = *access,
                          .is_in_census = thread->watch.every_access,
                          .is_requested = true,
                          .units = piece.units,
                          .hold = thread->segments.hold};
    visit.event.address = piece.address;
    /* An access that straddles is taken to have missed its last line. */
    visit.event.missed_levels =
        piece.end == access->address + access->size ? access->missed_levels : 0;
    explain_read_loop_times(access->site, visit.loops);
    if (!take_visit(state, &visit, counted))
      return false;
  }
  return true;
}

static bool take_access(struct thread *thread, struct event *access, bool counted) {
  struct explain_thread *state = explain_thread(thread);
  if (access->clock >= thread->watch.until) {
    explain_end_stretch(thread, access->clock);
    explain_begin_stretch(thread, access->clock);
  }
  if (!explain_knows(access->site)) {
    explain_find_loops(access->site);
    if (!take_visit(state, &(struct visit){.event = *access}, counted))
      return false;
  }
  struct request request =
      request_of(&access->site->misses, access->address, access->size, REQUEST_READ);
  if (is_estimated(ANALYSIS_TLB))
    pages_take(&state->pages, &request, 1, counted);
  return burst_take(state, access, counted) && visit_lines(thread, access, counted);
}

static bool take_event(struct thread *thread, struct event *event, bool counted) {
  if (event_is_access(event))
    return take_access(thread, event, counted);
  if (event->kind <= EVENT_FREE)
    return take_visit(explain_thread(thread), &(struct visit){.event = *event}, counted);
  if (event->kind == EVENT_ENTER)
    times_of(event->node)->entered = event->clock;
  if (event->kind != EVENT_LEAVE)
    times_of(event->node)->iterated = event->clock;
  return true;
}

static bool consume(struct thread *thread, struct batch *batch) {
  struct explain_thread *state = explain_thread(thread);
  if (!owners_update())
    return false;
  const struct fill *fill = batch->fills, *fills_end = fill + batch->fill_count;
  for (size_t index = 0; index < batch->count; index++) {
    struct event *event = &batch->events[index];
    if (!take_event(thread, event, batch->counted))
      return false;
    for (; fill != fills_end && fill->event == index; fill++)
      if (fill->evicted != NO_LINE && !take_eviction(state, event, fill->level, fill->evicted))
        return false;
  }
  bool has_memory = watched_keep_pace(&state->watched, batch->access_count);
  explain_thin_out(thread);
  return has_memory;
}

/* ---- Starting and ending ---- */

/* This is the last analysis to start, so it can tell what the others want. */
static bool start(void) {
  explained_depths = data_depths_of(settings.caches);
  pace_start();
  watched_start();
  explain_analysis.measures = tlb_measures() | UINT64_C(1) << COST_TRANSFERS;
  if (analyses_want(WANTS_ACCESSES)) {
    explain_analysis.wants |= WANTS_TREE;
    explain_analysis.inputs =
        NOTE_CACHE_MISSES | NOTE_FILLS | (is_estimated(ANALYSIS_OBJECTS) ? 0 : NOTE_OBJECTS);
    explain_analysis.consume = consume;
  }
  return true;
}

static bool start_thread(struct thread *thread) {
  struct explain_thread *state = explain_thread(thread);
  pace_start_thread(&state->pace, &thread->watch, thread->number);
  return watched_start_thread(&state->watched) && bursts_start(&state->bursts) &&
         pages_start(&state->pages);
}

static void end_thread(struct thread *thread) {
  struct explain_thread *state = explain_thread(thread);
  watched_end_thread(&state->watched);
  bursts_release(&state->bursts);
  tlb_release(&state->pages.tlb);
}

static void reset_thread(struct thread *thread) {
  struct explain_thread *state = explain_thread(thread);
  watched_disown(thread);
  miss_records_reset(&state->records);
  for (struct site_object *each = state->records.miss_sources.newest; each; each = each->next)
    ((struct observations *)each)->seen = (struct observed){.sightings = 1};
  for (const struct frame_site *site = thread->sites; site; site = site->next) {
    explain_site(site)->histogram = (struct latest_histogram){0};
    explain_site(site)->tlb_misses = (struct tlb_counts){0};
  }
  shared_lines_reset(&state->shared.lines);
  histograms_release(&state->histograms);
}

struct analysis explain_analysis = {
    .wants = WANTS_LIFETIMES | WANTS_SEGMENTS,
    .thread_size = sizeof(struct explain_thread),
    .node_size = sizeof(struct explain_loop),
    .site_size = sizeof(struct explain_site),
    .start = start,
    .start_thread = start_thread,
    .end_thread = end_thread,
    .reset_thread = reset_thread,
    .collect = collect_estimates,
};
