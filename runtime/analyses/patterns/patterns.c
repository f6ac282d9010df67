/* Each site's addresses in each context: their runs, and their stride in each enclosing loop. */
#include "runtime/analyses/patterns/kinds.h"
#include "runtime/analyses/patterns/strides.h"
#include "runtime/collect/collect.h"
#include "runtime/events/analysis.h"
#include "runtime/model/thread.h"
#include "runtime/model/written_loops.h"

#include <string.h>

extern struct analysis patterns_analysis;

enum { MOST_LEVELS = 6, FARTHEST_COPY = 256 };

/* Made when the first stretch breaks, which for most sites of a large program is never. */
struct history {
  struct open_runs open;
  struct run_tally tally;
};

struct stream {
  const struct frame_site *first_site;
  struct history *history;
  struct stretch stretch;
  uint32_t size; /* of what the site accesses at a time */
  uint32_t levels;
  struct stride strides[];
};

static struct arena *arena_of(const struct thread *thread) {
  return thread_state(thread, &patterns_analysis);
}

static struct loop_position *position_of(const struct node *node) {
  return node_state(node, &patterns_analysis);
}

static struct stream **stream_of(const struct frame_site *site) {
  return site_state(site, &patterns_analysis);
}

static bool is_copy(const struct frame_site *site, const struct frame_site *other) {
  const struct mprof_site *a = site->info, *b = other->info;
  return site->node == other->node && a->place == b->place && a->kind == b->kind &&
         a->size == b->size && a->variable == b->variable && a->field == b->field;
}

/* Unrolling makes several sites of one access in the source. Only together do they show its
 * pattern. */
static struct stream *stream_of_a_copy(const struct frame_site *site) {
  const struct function *function = site->frame->function;
  if (function->module->info.flags & MPROF_MODULE_SOURCE_VIEW ||
      !function->places[site->info->place].column)
    return NULL;
  uint32_t site_index = site->info - function->sites;
  uint32_t end = min_u64(site_index + FARTHEST_COPY, function->site_count);
  for (site_index -= min_u64(site_index, FARTHEST_COPY); site_index < end; site_index++) {
    const struct frame_site *other = site->frame->sites[site_index];
    if (other && *stream_of(other) && is_copy(site, other))
      return *stream_of(other);
  }
  return NULL;
}

static struct stream *make_stream(struct arena *arena, const struct event *first) {
  struct stride strides[MOST_LEVELS];
  uint32_t levels = 0, size = first->site->info->size;
  for (const struct node *loop = enclosing_loop(first->site->node); loop && levels < MOST_LEVELS;
       loop = enclosing_loop(loop->parent))
    strides[levels++] = (struct stride){.loop = position_of(loop)};
  struct stream *stream = arena_allocate(arena, sizeof *stream + levels * sizeof *strides);
  if (!stream)
    return NULL;
  bool is_whole = size == first->size || (size && size <= settings.line_size);
  *stream = (struct stream){
      .first_site = first->site, .size = is_whole ? size : settings.line_size, .levels = levels};
  memcpy(stream->strides, strides, levels * sizeof *strides);
  return stream;
}

__attribute__((noinline)) static struct stream *start_stream(struct arena *arena,
                                                             const struct event *first) {
  struct stream *stream = stream_of_a_copy(first->site);
  return *stream_of(first->site) = stream ? stream : make_stream(arena, first);
}

static bool break_stretch(struct arena *arena, struct stream *stream, uint64_t address) {
  if (!stream->history) {
    stream->history = arena_allocate(arena, sizeof *stream->history);
    if (!stream->history)
      return false;
    stream->history->tally.size = stream->size;
  }
  runs_break(&stream->stretch, &stream->history->open, address,
             (struct run_sink){tally_take, &stream->history->tally});
  return true;
}

__attribute__((always_inline)) static inline bool add_access(struct arena *arena,
                                                             const struct event *event) {
  struct stream *stream = *stream_of(event->site);
  if (__builtin_expect(!stream, 0))
    stream = start_stream(arena, event);
  if (!stream)
    return false;
  uint64_t address = event->address;
  if (__builtin_expect(event->size != stream->size, 0)) {
    /* A range comes in pieces. A long one is followed by its lines, a short one by its start. */
    if (stream->size != event->site->info->size)
      address -= address % settings.line_size;
    else if (event->size != stream->size && address % settings.line_size == 0)
      return true;
  }
  strides_add(stream->strides, stream->levels, address);
  return stretch_extend(&stream->stretch, address) || break_stretch(arena, stream, address);
}

static bool consume(struct thread *thread, struct batch *batch) {
  struct arena *arena = arena_of(thread);
  const bool counted = batch->counted;
  for (const struct event *event = batch->events, *end = event + batch->count; event < end;
       event++) {
    if (event_is_access(event)) {
      if (counted && !add_access(arena, event))
        return false;
    } else if (event->kind == EVENT_ITERATE) {
      position_iterate(position_of(event->node));
    } else if (event->kind == EVENT_ENTER || event->kind == EVENT_LEAVE) {
      position_enter(position_of(event->node));
    }
  }
  return true;
}

/* Whether the last two passes have only extended each stream, so that all the rest will. */
static bool is_steady(const struct stream_batch *batch, const struct loop_position *loop) {
  for (size_t site = 0; site < batch->count; site++) {
    const struct stream *stream = *stream_of(batch->firsts[site].site);
    uint64_t copies = 0;
    for (size_t other = 0; other < batch->count; other++)
      copies += *stream_of(batch->firsts[other].site) == stream;
    if (stream->size != batch->firsts[site].size || stream->stretch.count < 2 * copies ||
        !stream->levels || stream->strides[0].loop != loop ||
        stream->strides[0].bytes != batch->streams[site].stride)
      return false;
  }
  return true;
}

static void skip_passes(const struct stream_batch *batch, struct loop_position *loop,
                        uint64_t passes) {
  loop->iteration += passes;
  for (size_t site = 0; site < batch->count; site++) {
    struct stream *stream = *stream_of(batch->firsts[site].site);
    stream->stretch.last += passes * stream->stretch.step;
    stream->stretch.count += passes;
    stride_catch_up(&stream->strides[0]);
  }
}

static enum taking consume_streams(struct thread *thread, const struct stream_batch *batch) {
  if (!batch->counted || !batch->count)
    return TAKING_DECLINED;
  struct loop_position *loop = position_of(batch->firsts[0].site->node);
  for (uint64_t pass = 0, next_try = 3; pass < batch->trips; pass++) {
    if (pass == next_try) {
      next_try *= 2;
      if (is_steady(batch, loop)) {
        skip_passes(batch, loop, batch->trips - pass);
        break;
      }
    }
    if (pass)
      position_iterate(loop);
    for (size_t site = 0; site < batch->count; site++) {
      const struct event *first = &batch->firsts[site];
      struct event event = {.size = first->size,
                            .site = first->site,
                            .address =
                                first->address + pass * (uint64_t)batch->streams[site].stride};
      if (!add_access(arena_of(thread), &event))
        return TAKING_FAILED;
    }
  }
  return TAKING_DONE;
}

static void reset_thread(struct thread *thread) {
  for (struct frame_site *site = thread->sites; site; site = site->next)
    *stream_of(site) = NULL;
  arena_release(arena_of(thread));
}

/* Works on a copy, as the run may go on. */
static struct run_tally finished_tally(const struct stream *stream) {
  struct stretch stretch = stream->stretch;
  struct history history =
      stream->history ? *stream->history : (struct history){.tally.size = stream->size};
  runs_finish(&stretch, &history.open, (struct run_sink){tally_take, &history.tally});
  return history.tally;
}

static void collect_strides(struct collector *collector, const struct stream *stream,
                            row_id pattern) {
  const struct node *node = enclosing_loop(stream->first_site->node);
  for (uint32_t level = 0; level < stream->levels; level++, node = enclosing_loop(node->parent)) {
    const struct stride *stride = &stream->strides[level];
    if (!stride_steps(stride))
      continue;
    /* A pass of an unrolled or vectorised loop does several iterations. */
    int64_t iterations = node_loop(node)->iterations_in_pass;
    int64_t bytes = stride->bytes % iterations ? stride->bytes : stride->bytes / iterations;
    profile_add_stride(collector_profile(collector),
                       (struct stride_row){
                           .pattern = pattern,
                           .level = level,
                           .loop = collect_loop(collector, node->frame->function, node->loop),
                           .bytes = stride_is_usual(stride) ? bytes : 0,
                           .steps = stride_steps(stride),
                           .regular_steps = stride_is_usual(stride) ? stride->agreeing : 0,
                       });
  }
}

/* The context of each pattern row that has the most accesses. */
struct busiest {
  const struct stream *stream;
  uint64_t accesses;
};

static void collect_stream(struct collector *collector, const struct stream *stream,
                           struct vector *busiest) {
  struct profile *profile = collector_profile(collector);
  const struct frame_site *site = stream->first_site;
  struct run_tally tally = finished_tally(stream);
  enum pattern_kind kind = tally_kind(&tally);
  uint64_t accesses = tally_accesses(&tally);
  const char *variable = function_string(site->frame->function, site->info->variable);
  row_id pattern = profile_add_pattern(
      profile, (struct pattern_row){.place = collect_site(collector, site),
                                    .is_store = site->info->kind == MPROF_SITE_STORE,
                                    .size = tally.size,
                                    .variable = profile_intern(profile, variable),
                                    .kind = profile_intern(profile, pattern_name(kind)),
                                    .accesses = accesses,
                                    .matching = max_u64(tally.accesses[kind], 1),
                                    .run_count = tally.run_count});
  if (!pattern || (pattern > busiest->count && !vector_extend(busiest, sizeof(struct busiest), 1)))
    return;
  struct busiest *known = (struct busiest *)busiest->items + (pattern - 1);
  if (accesses >= known->accesses)
    *known = (struct busiest){stream, accesses};
  collect_strides(collector, stream, pattern);
}

static void collect(struct collector *collector) {
  struct profile *profile = collector_profile(collector);
  struct vector busiest = {0};
  for (struct thread *thread = threads_first(); thread; thread = thread->next)
    for (const struct frame_site *site = thread->sites; site; site = site->next) {
      const struct stream *stream = *stream_of(site);
      if (stream && stream->first_site == site && stream->stretch.count &&
          busiest.count == profile_pattern_count(profile))
        collect_stream(collector, stream, &busiest);
    }
  profile->truncated |= busiest.count != profile_pattern_count(profile);

  struct text runs = {0};
  for (row_id pattern = 1; pattern <= busiest.count; pattern++) {
    const struct busiest *known = (struct busiest *)busiest.items + (pattern - 1);
    struct run_tally tally = finished_tally(known->stream);
    text_clear(&runs);
    tally_print(&tally, &runs);
    profile_pattern(profile, pattern)->runs = profile_intern(profile, text_string(&runs));
  }
  text_release(&runs);
  vector_release(&busiest);
}

struct analysis patterns_analysis = {
    .wants = WANTS_ACCESSES | WANTS_TREE,
    .thread_size = sizeof(struct arena),
    .node_size = sizeof(struct loop_position),
    .site_size = sizeof(struct stream *),
    .consume = consume,
    .consume_streams = consume_streams,
    .reset_thread = reset_thread,
    .collect = collect,
};
