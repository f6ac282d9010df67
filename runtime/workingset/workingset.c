/* Working sets of tree nodes, of the whole run and over time. Only counted accesses are in them. */
#include "runtime/workingset/workingset.h"

#include "runtime/core/analysis.h"
#include "runtime/core/collect.h"
#include "runtime/core/thread.h"
#include "runtime/workingset/touches.h"

#include <stdlib.h>

enum { PAGE = 4096, GROUP_UNITS = 64 };

static const char *const touch_names[TOUCH_KINDS] = {"read", "written", "either"};

/* Units in each of a number of entries. */
struct sizes {
  uint64_t entries;
  struct {
    uint64_t min, total, max;
  } of[TOUCH_KINDS];
};

struct node_sizes {
  struct sizes whole, partial;
};

struct thread_sets {
  struct touches touches;
  struct node_sizes root;
  struct timeline longest; /* of the earlier threads that used this state */
};

/* A bit for each unit of a group. Threads may end, and so add theirs, at the same time. */
struct unit_group {
  _Atomic uint64_t touched[2]; /* read, then written */
};

static struct shadow units_of_ended_threads;

static struct thread_sets *sets_of(const struct thread *thread) {
  return thread_state(thread, &workingset_analysis);
}

static struct node_sizes *sizes_of(const struct node *node) {
  return node_state(node, &workingset_analysis);
}

static inline void add_size(struct sizes *sizes, const uint64_t units[TOUCH_KINDS]) {
  for (int kind = 0; kind < TOUCH_KINDS; kind++) {
    sizes->of[kind].min = sizes->entries ? min_u64(sizes->of[kind].min, units[kind]) : units[kind];
    sizes->of[kind].max = max_u64(sizes->of[kind].max, units[kind]);
    sizes->of[kind].total += units[kind];
  }
  sizes->entries++;
}

static bool start_thread(struct thread *thread) {
  struct touches *touches = &sets_of(thread)->touches;
  uint64_t page = max_u64(PAGE, settings.working_set_unit);
  touches->timeline = (struct timeline){
      .thread = thread->number,
      .asked_length = settings.interval,
      .page_shift = settings.interval_pages ? __builtin_ctzll(page) : 0,
  };
  return touches_start(touches, settings.working_set_unit);
}

static inline void leave(struct touches *touches, const struct event *event, bool counted) {
  touches->innermost->counted |= counted;
  const struct entry *entry = touches_leave(touches);
  struct node_sizes *sizes = sizes_of(entry->node);
  bool partial = entry->partial || event->flags & EVENT_PARTIAL;
  if (entry->counted)
    add_size(partial ? &sizes->partial : &sizes->whole, entry->balance);
}

static bool consume(struct thread *thread, struct batch *batch) {
  struct touches *touches = &sets_of(thread)->touches;
  bool counted = batch->counted;
  uint64_t instruction = 0;
  for (const struct event *event = batch->events, *end = event + batch->count; event < end;
       event++) {
    if (event_is_access(event) && counted) {
      bool is_store = event->kind == EVENT_STORE;
      instruction = event->clock / MPROF_TICKS_PER_INSTRUCTION;
      if (!touches_add(touches, event->address, event->size, is_store, instruction))
        return false;
    } else if (event->kind == EVENT_ENTER) {
      if (!touches_enter(touches, event->node, event->flags & EVENT_PARTIAL))
        return false;
    } else if (event->kind == EVENT_LEAVE) {
      leave(touches, event, counted);
    }
  }
  touches->innermost->counted |= counted;
  touches->timeline.end = max_u64(touches->timeline.end, instruction + 1);
  return true;
}

static bool add_stream(struct touches *touches, const struct event *first, int64_t stride,
                       uint64_t trips) {
  bool is_store = first->kind == EVENT_STORE;
  uint64_t step = (uint64_t)labs(stride), reach = step * (trips - 1);
  if (step <= settings.working_set_unit)
    return touches_add_bytes(touches, first->address - (stride < 0 ? reach : 0),
                             reach + first->size, is_store);
  for (uint64_t pass = 0; pass < trips; pass++)
    if (!touches_add_bytes(touches, first->address + pass * (uint64_t)stride, first->size,
                           is_store))
      return false;
  return true;
}

/* Within one entry and one step of the timeline, the order of touches does not matter. */
static enum taking consume_streams(struct thread *thread, const struct stream_batch *batch) {
  struct touches *touches = &sets_of(thread)->touches;
  if (!batch->counted || !batch->count)
    return TAKING_DECLINED;
  uint64_t last = (batch->firsts[batch->count - 1].clock + (batch->trips - 1) * batch->ticks) /
                  MPROF_TICKS_PER_INSTRUCTION;
  if (last >= touches->timeline.step_end)
    return TAKING_DECLINED;
  for (size_t site = 0; site < batch->count; site++)
    if (!add_stream(touches, &batch->firsts[site], batch->streams[site].stride, batch->trips))
      return TAKING_FAILED;
  touches->innermost->counted = true;
  touches->timeline.end = max_u64(touches->timeline.end, last + 1);
  return TAKING_DONE;
}

void workingset_so_far(struct thread *thread, uint64_t *read, uint64_t *written, uint64_t *either) {
  const struct touches *touches = &sets_of(thread)->touches;
  uint64_t *bytes[TOUCH_KINDS] = {read, written, either};
  for (int kind = 0; kind < TOUCH_KINDS; kind++)
    *bytes[kind] = touches->innermost ? touches_total(touches, kind) << touches->unit_shift : 0;
}

static void mark_group(struct shadow *groups, uint64_t index, const uint64_t touched[2]) {
  if (!(touched[0] | touched[1]))
    return;
  struct unit_group *group = shadow_cell(groups, index, sizeof *group);
  if (!group) {
    note_loss("Memory ran out, so the whole run's working set is too small.", 0);
    return;
  }
  group->touched[0] |= touched[0];
  group->touched[1] |= touched[1];
}

static void mark_units(struct shadow *groups, const struct touches *touches) {
  uint32_t since = ((const struct entry *)touches->entries.items)[ENTRY_THREAD].began;
  const struct unit_times *times;
  for (uint64_t at = 0, count;
       (times = shadow_next(&touches->units, &at, UINT64_MAX, &count, sizeof *times)); at += count)
    for (uint64_t first = 0; first < count; first += GROUP_UNITS) {
      uint64_t touched[2] = {0};
      for (int unit = 0; unit < GROUP_UNITS; unit++) {
        touched[0] |= (uint64_t)(times[first + unit].last[0] >= since) << unit;
        touched[1] |= (uint64_t)(times[first + unit].last[1] >= since) << unit;
      }
      mark_group(groups, (at + first) / GROUP_UNITS, touched);
    }
}

static void add_thread_size(struct node_sizes *root, const struct touches *touches) {
  uint64_t units[TOUCH_KINDS];
  for (int kind = 0; kind < TOUCH_KINDS; kind++)
    units[kind] = touches_total(touches, kind);
  add_size(&root->whole, units);
}

/* Threads that share one state leave one timeline, so that memory stays bounded. */
static void keep_longest_timeline(struct thread_sets *sets) {
  struct timeline shorter = sets->touches.timeline;
  if (shorter.open && shorter.end - shorter.origin > sets->longest.end - sets->longest.origin) {
    shorter = sets->longest;
    sets->longest = sets->touches.timeline;
  }
  if (shorter.open)
    note_loss("Of threads that share a tree, only the longest has a working-set timeline.", 1);
  timeline_clear(&shorter);
  sets->touches.timeline = (struct timeline){0};
}

static void end_thread(struct thread *thread) {
  struct thread_sets *sets = sets_of(thread);
  if (sets->touches.innermost) {
    add_thread_size(&sets->root, &sets->touches);
    mark_units(&units_of_ended_threads, &sets->touches);
  }
  keep_longest_timeline(sets);
  touches_release(&sets->touches);
}

static void reset_thread(struct thread *thread) {
  struct thread_sets *sets = sets_of(thread);
  touches_forget(&sets->touches);
  timeline_clear(&sets->longest);
  sets->root = (struct node_sizes){0};
  for (struct node *node = thread->nodes; node; node = node->next)
    *sizes_of(node) = (struct node_sizes){0};
}

static void reset(void) { shadow_release(&units_of_ended_threads); }

static void collect_sizes(struct profile *profile, row_id node, const struct node_sizes *sizes) {
  const struct sizes *best = sizes->whole.entries ? &sizes->whole : &sizes->partial;
  uint64_t unit = settings.working_set_unit;
  for (int kind = 0; kind < TOUCH_KINDS; kind++)
    profile_add_working_set(
        profile, (struct working_set_row){
                     .node = node,
                     .access = profile_intern(profile, touch_names[kind]),
                     .entries = best->entries,
                     .min = best->of[kind].min * unit,
                     .total = best->of[kind].total * unit,
                     .max = max_u64(best->of[kind].max, sizes->partial.of[kind].max) * unit,
                     .partial = sizes->partial.entries,
                 });
}

/* Adds each open entry, as far as it has got, to a copy of the nodes' sizes. */
static void add_open_entries(struct node_sizes *by_number, const struct touches *touches) {
  struct entry sum = {0};
  for (const struct entry *entry = touches->innermost; entry && entry->node; entry--) {
    for (int kind = 0; kind < TOUCH_KINDS; kind++)
      sum.balance[kind] += entry->balance[kind];
    sum.counted |= entry->counted;
    if (sum.counted)
      add_size(&by_number[entry->node->number].partial, sum.balance);
  }
}

static void collect_thread(struct collector *collector, struct thread *thread) {
  struct profile *profile = collector_profile(collector);
  const struct thread_sets *sets = sets_of(thread);
  timeline_collect(&sets->longest, profile, settings.working_set_unit);
  timeline_collect(&sets->touches.timeline, profile, settings.working_set_unit);

  struct node *root = frame_node(thread->root, MPROF_NONE);
  struct node_sizes *by_number =
      root ? collector_allocate(collector, (thread->nodes->number + 1) * sizeof *by_number) : NULL;
  if (!by_number) {
    profile->truncated = true;
    return;
  }
  for (const struct node *node = thread->nodes; node; node = node->next)
    by_number[node->number] = *sizes_of(node);
  add_open_entries(by_number, &sets->touches);
  by_number[root->number] = sets->root;
  if (sets->touches.innermost)
    add_thread_size(&by_number[root->number], &sets->touches);

  for (const struct node *node = thread->nodes; node; node = node->next) {
    const struct node_sizes *sizes = &by_number[node->number];
    row_id row = sizes->whole.entries || sizes->partial.entries ? collect_node(collector, node) : 0;
    if (row)
      collect_sizes(profile, row, sizes);
  }
}

static void collect_whole_run(struct profile *profile) {
  struct shadow all = {0};
  const struct unit_group *groups;
  for (uint64_t at = 0, count;
       (groups = shadow_next(&units_of_ended_threads, &at, UINT64_MAX, &count, sizeof *groups));
       at += count)
    for (uint64_t next = 0; next < count; next++)
      mark_group(&all, at + next, (uint64_t[]){groups[next].touched[0], groups[next].touched[1]});
  for (struct thread *thread = threads_first(); thread; thread = thread->next)
    if (sets_of(thread)->touches.innermost)
      mark_units(&all, &sets_of(thread)->touches);

  uint64_t units[TOUCH_KINDS] = {0};
  for (uint64_t at = 0, count;
       (groups = shadow_next(&all, &at, UINT64_MAX, &count, sizeof *groups)); at += count)
    for (const struct unit_group *group = groups; group < groups + count; group++) {
      units[TOUCH_READ] += __builtin_popcountll(group->touched[0]);
      units[TOUCH_WRITTEN] += __builtin_popcountll(group->touched[1]);
      units[TOUCH_EITHER] += __builtin_popcountll(group->touched[0] | group->touched[1]);
    }
  shadow_release(&all);

  struct node_sizes sizes = {0};
  add_size(&sizes.whole, units);
  collect_sizes(profile, 0, &sizes);
}

static void collect(struct collector *collector) {
  struct profile *profile = collector_profile(collector);
  profile_add_fact(profile,
                   (struct fact_row){profile_intern(profile, "working_set_unit"),
                                     profile_format(profile, "%lu", settings.working_set_unit)});
  collect_whole_run(profile);
  for (struct thread *thread = threads_first(); thread; thread = thread->next)
    collect_thread(collector, thread);
}

struct analysis workingset_analysis = {
    .wants = WANTS_ACCESSES | WANTS_TREE,
    .thread_size = sizeof(struct thread_sets),
    .node_size = sizeof(struct node_sizes),
    .start_thread = start_thread,
    .consume = consume,
    .consume_streams = consume_streams,
    .end_thread = end_thread,
    .reset_thread = reset_thread,
    .reset = reset,
    .collect = collect,
};
