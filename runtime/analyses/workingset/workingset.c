/* Working sets of tree nodes, of the whole run and over time. Only counted accesses are in them. */
#include "runtime/analyses/workingset/workingset.h"

#include "runtime/analyses/workingset/unit_sets.h"
#include "runtime/collect/collect.h"
#include "runtime/events/analysis.h"
#include "runtime/model/thread.h"

#include <stdlib.h>

extern struct analysis workingset_analysis;

enum { PAGE = 4096, GROUP_UNITS = 64 };

static const char *const access_names[ACCESS_KINDS] = {"read", "written", "either"};

/* Units in each of a number of entries. */
struct sizes {
  uint64_t entries;
  struct {
    uint64_t min, total, max;
  } of[ACCESS_KINDS];
};

struct node_sizes {
  struct sizes whole, partial;
};

struct thread_sets {
  struct unit_sets sets;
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

static inline void add_size(struct sizes *sizes, const uint64_t units[ACCESS_KINDS]) {
  for (int kind = 0; kind < ACCESS_KINDS; kind++) {
    sizes->of[kind].min = sizes->entries ? min_u64(sizes->of[kind].min, units[kind]) : units[kind];
    sizes->of[kind].max = max_u64(sizes->of[kind].max, units[kind]);
    sizes->of[kind].total += units[kind];
  }
  sizes->entries++;
}

static bool start_thread(struct thread *thread) {
  struct unit_sets *sets = &sets_of(thread)->sets;
  uint64_t page = max_u64(PAGE, settings.working_set_unit);
  sets->timeline = (struct timeline){
      .thread = thread->number,
      .asked_length = settings.interval,
      .page_shift = settings.interval_pages ? __builtin_ctzll(page) : 0,
  };
  return unit_sets_start(sets, settings.working_set_unit);
}

static inline void leave(struct unit_sets *sets, const struct event *event, bool counted) {
  sets->innermost->counted |= counted;
  const struct entry *entry = unit_sets_leave(sets);
  struct node_sizes *sizes = sizes_of(entry->node);
  bool partial = entry->partial || event->is_partial;
  if (entry->counted)
    add_size(partial ? &sizes->partial : &sizes->whole, entry->balance);
}

static bool consume(struct thread *thread, struct batch *batch) {
  struct unit_sets *sets = &sets_of(thread)->sets;
  bool counted = batch->counted;
  uint64_t instruction = 0;
  FOR_EACH_FILL (fill, batch)
    shadow_prefetch(&sets->unit_hints, fill->line >> sets->unit_shift, sizeof(struct unit_times));
  for (const struct event *event = batch->events, *end = event + batch->count; event < end;
       event++) {
    if (event_is_access(event) && counted) {
      bool is_store = event->kind == EVENT_STORE;
      instruction = event->clock / MPROF_TICKS_PER_INSTRUCTION;
      if (!unit_sets_add(sets, event->address, event->size, is_store, instruction))
        return false;
    } else if (event->kind == EVENT_ENTER) {
      if (!unit_sets_enter(sets, event->node, event->is_partial))
        return false;
    } else if (event->kind == EVENT_LEAVE) {
      leave(sets, event, counted);
    }
  }
  sets->innermost->counted |= counted;
  sets->timeline.end = max_u64(sets->timeline.end, instruction + 1);
  return true;
}

static bool add_stream(struct unit_sets *sets, const struct event *first, int64_t stride,
                       uint64_t trips) {
  bool is_store = first->kind == EVENT_STORE;
  uint64_t step = (uint64_t)labs(stride), reach = step * (trips - 1);
  if (step <= settings.working_set_unit)
    return unit_sets_add_bytes(sets, first->address - (stride < 0 ? reach : 0), reach + first->size,
                               is_store);
  for (uint64_t pass = 0; pass < trips; pass++)
    if (!unit_sets_add_bytes(sets, first->address + pass * (uint64_t)stride, first->size, is_store))
      return false;
  return true;
}

/* Within one entry and one step of the timeline, the order of touches does not matter. */
static enum taking consume_streams(struct thread *thread, const struct stream_batch *batch) {
  struct unit_sets *sets = &sets_of(thread)->sets;
  if (!batch->counted || !batch->count)
    return TAKING_DECLINED;
  uint64_t last = stream_last_clock(batch) / MPROF_TICKS_PER_INSTRUCTION;
  if (last >= sets->timeline.step_end)
    return TAKING_DECLINED;
  for (size_t site = 0; site < batch->count; site++)
    if (!add_stream(sets, &batch->firsts[site], batch->streams[site].stride, batch->trips))
      return TAKING_FAILED;
  sets->innermost->counted = true;
  sets->timeline.end = max_u64(sets->timeline.end, last + 1);
  return TAKING_DONE;
}

void workingset_so_far(struct thread *thread, uint64_t *read, uint64_t *written, uint64_t *either) {
  const struct unit_sets *sets = &sets_of(thread)->sets;
  uint64_t *bytes[ACCESS_KINDS] = {read, written, either};
  for (int kind = 0; kind < ACCESS_KINDS; kind++)
    *bytes[kind] = sets->innermost ? unit_sets_total(sets, kind) << sets->unit_shift : 0;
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

static void mark_units(struct shadow *groups, const struct unit_sets *sets) {
  uint32_t since = ((const struct entry *)sets->entries.items)[ENTRY_THREAD].began;
  const struct unit_times *times;
  for (uint64_t at = 0, count;
       (times = shadow_next(&sets->units, &at, UINT64_MAX, &count, sizeof *times)); at += count)
    for (uint64_t first = 0; first < count; first += GROUP_UNITS) {
      uint64_t touched[2] = {0};
      for (int unit = 0; unit < GROUP_UNITS; unit++) {
        touched[0] |= (uint64_t)(times[first + unit].last[0] >= since) << unit;
        touched[1] |= (uint64_t)(times[first + unit].last[1] >= since) << unit;
      }
      mark_group(groups, (at + first) / GROUP_UNITS, touched);
    }
}

static void add_thread_size(struct node_sizes *root, const struct unit_sets *sets) {
  uint64_t units[ACCESS_KINDS];
  for (int kind = 0; kind < ACCESS_KINDS; kind++)
    units[kind] = unit_sets_total(sets, kind);
  add_size(&root->whole, units);
}

/* Threads that share one state leave one timeline, so that memory stays bounded. */
static void keep_longest_timeline(struct thread_sets *sets) {
  struct timeline shorter = sets->sets.timeline;
  if (shorter.open && shorter.end - shorter.origin > sets->longest.end - sets->longest.origin) {
    shorter = sets->longest;
    sets->longest = sets->sets.timeline;
  }
  if (shorter.open)
    note_loss("Of threads that share a tree, only the longest has a working-set timeline.", 1);
  timeline_clear(&shorter);
  sets->sets.timeline = (struct timeline){0};
}

static void end_thread(struct thread *thread) {
  struct thread_sets *sets = sets_of(thread);
  if (sets->sets.innermost) {
    add_thread_size(&sets->root, &sets->sets);
    mark_units(&units_of_ended_threads, &sets->sets);
  }
  keep_longest_timeline(sets);
  unit_sets_release(&sets->sets);
}

static void reset_thread(struct thread *thread) {
  struct thread_sets *sets = sets_of(thread);
  unit_sets_forget(&sets->sets);
  timeline_clear(&sets->longest);
  sets->root = (struct node_sizes){0};
  for (struct node *node = thread->nodes; node; node = node->next)
    *sizes_of(node) = (struct node_sizes){0};
}

static void reset(void) { shadow_release(&units_of_ended_threads); }

static void collect_sizes(struct profile *profile, row_id node, const struct node_sizes *sizes) {
  const struct sizes *best = sizes->whole.entries ? &sizes->whole : &sizes->partial;
  uint64_t unit = settings.working_set_unit;
  for (int kind = 0; kind < ACCESS_KINDS; kind++)
    profile_add_working_set(
        profile, (struct working_set_row){
                     .node = node,
                     .access = profile_intern(profile, access_names[kind]),
                     .entries = best->entries,
                     .min = best->of[kind].min * unit,
                     .total = best->of[kind].total * unit,
                     .max = max_u64(best->of[kind].max, sizes->partial.of[kind].max) * unit,
                     .partial = sizes->partial.entries,
                 });
}

/* Adds each open entry, as far as it has got, to a copy of the nodes' sizes. */
static void add_open_entries(struct node_sizes *by_number, const struct unit_sets *sets) {
  struct entry sum = {0};
  for (const struct entry *entry = sets->innermost; entry && entry->node; entry--) {
    for (int kind = 0; kind < ACCESS_KINDS; kind++)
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
  timeline_collect(&sets->sets.timeline, profile, settings.working_set_unit);

  struct node *root = frame_node(thread->root, MPROF_NONE);
  struct node_sizes *by_number =
      root ? collector_allocate(collector, (thread->nodes->number + 1) * sizeof *by_number) : NULL;
  if (!by_number) {
    profile->truncated = true;
    return;
  }
  for (const struct node *node = thread->nodes; node; node = node->next)
    by_number[node->number] = *sizes_of(node);
  add_open_entries(by_number, &sets->sets);
  by_number[root->number] = sets->root;
  if (sets->sets.innermost)
    add_thread_size(&by_number[root->number], &sets->sets);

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
    if (sets_of(thread)->sets.innermost)
      mark_units(&all, &sets_of(thread)->sets);

  uint64_t units[ACCESS_KINDS] = {0};
  for (uint64_t at = 0, count;
       (groups = shadow_next(&all, &at, UINT64_MAX, &count, sizeof *groups)); at += count)
    for (const struct unit_group *group = groups; group < groups + count; group++) {
      units[ACCESS_READ] += __builtin_popcountll(group->touched[0]);
      units[ACCESS_WRITTEN] += __builtin_popcountll(group->touched[1]);
      units[ACCESS_EITHER] += __builtin_popcountll(group->touched[0] | group->touched[1]);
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
    .wants = WANTS_ACCESSES | WANTS_TREE | WANTS_CALLS,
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
