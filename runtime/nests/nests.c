#include "runtime/nests/nests.h"

#include "runtime/model/losses.h"
#include "runtime/model/run_settings.h"
#include "runtime/nests/fitting.h"

enum {
  FEWEST_ACCESSES = 1 << 13, /* with fewer, a nest cannot cost what a finding must */
  MOST_ACCESSES_IN_GAP = 1 << 18,
  GAP_DIVISOR = 2, /* of the entries so far */
};

/* The entries whose accesses have the same number of bits. */
struct nest_size {
  struct nest_size *next;
  uint64_t accesses, entries;
  bool is_counted; /* otherwise it has one entry, in the middle of which counting may have begun */
  struct fitted_part *fitted; /* NULL until they have done enough work */
};

struct sampled_nest {
  struct sampled_nest *next;
  const struct function *function;
  uint32_t loop, root;
  struct nest_size *sizes;
};

/* A nest in one frame. */
struct nest_sampler {
  struct sampled_nest *nest;
  uint64_t entries, gap;
};

/* Zeroed if it is new; NULL without memory. */
static void *find_or_add(struct thread *thread, const void *owner, uint32_t loop, size_t size) {
  struct map_entry *entry =
      map_insert(&thread->nest_index, (struct map_key){(uintptr_t)owner, loop});
  if (entry && !entry->pointer)
    entry->pointer = arena_allocate(&thread->arena, size);
  return entry ? entry->pointer : NULL;
}

static struct nest_sampler *sampler_of(struct frame *frame, uint32_t loop, uint32_t root) {
  struct thread *thread = frame->thread;
  struct nest_sampler *sampler = find_or_add(thread, frame, loop, sizeof *sampler);
  if (!sampler || sampler->nest)
    return sampler;
  struct sampled_nest *nest = find_or_add(thread, frame->function, loop, sizeof *nest);
  if (nest && !nest->function) {
    *nest = (struct sampled_nest){thread->nests, frame->function, loop, root, NULL};
    thread->nests = nest;
  }
  sampler->nest = nest;
  return nest ? sampler : NULL;
}

static struct nest_size *size_of(struct thread *thread, struct sampled_nest *nest,
                                 uint64_t accesses) {
  struct nest_size **link = &nest->sizes;
  while (*link && __builtin_clzll((*link)->accesses | 1) != __builtin_clzll(accesses | 1))
    link = &(*link)->next;
  if (!*link)
    *link = arena_allocate(&thread->arena, sizeof **link);
  return *link;
}

static double work_of(const struct nest_size *size) {
  return (double)size->accesses * (double)size->entries;
}

/* Returns the entries to let pass before the next sample, or -1 without memory. */
static int64_t take_sample(struct frame *frame, uint32_t loop, const struct nest_entry *entry) {
  struct thread *thread = frame->thread;
  struct nest_sampler *sampler = sampler_of(frame, loop, entry->root);
  uint64_t accesses = nest_accesses(entry);
  struct nest_size *size = sampler ? size_of(thread, sampler->nest, accesses) : NULL;
  if (!size)
    return -1;
  if (thread->mode == MODE_ON)
    size->entries = (size->is_counted ? size->entries : 0) + sampler->gap + 1;
  size->is_counted |= thread->mode == MODE_ON;
  size->entries = max_u64(size->entries, 1);
  size->accesses = size->fitted ? size->accesses : accesses;
  if (!size->fitted && work_of(size) >= FEWEST_ACCESSES) {
    size->fitted = arena_allocate(&thread->arena, nest_part_count(entry->function, entry->root) *
                                                      sizeof *size->fitted);
    if (!size->fitted)
      return -1;
    nest_fit(entry, size->fitted);
  }
  sampler->entries += sampler->gap + 1;
  /* Uneven, so as not to fall in step with sizes that take turns. */
  uint64_t longest = min_u64(sampler->entries / GAP_DIVISOR, MOST_ACCESSES_IN_GAP / (accesses + 1));
  sampler->gap = longest - hash_mix(1, sampler->entries) % (longest / 2 + 1);
  return (int64_t)sampler->gap;
}

void nests_sample(struct frame *frame, uint32_t loop, uint32_t root, const int64_t *inputs) {
  int64_t gap = INT64_MAX;
  if (settings_want(&settings, ANALYSIS_EXPLAIN) || settings_want(&settings, ANALYSIS_CAUSES))
    gap = take_sample(frame, loop, &(struct nest_entry){frame->function, root, inputs});
  if (gap < 0)
    note_loss("loop nests were not modelled, for lack of memory", 1);
  frame_trip_cells(frame)[loop].unsampled = gap < 0 ? INT64_MAX : gap;
}

void nests_reset(struct thread *thread) {
  for (struct sampled_nest *nest = thread->nests; nest; nest = nest->next)
    for (struct nest_size *size = nest->sizes; size; size = size->next) {
      size->is_counted = false;
      size->entries = 1;
    }
}

static bool is_busier(const struct nest_size *size, const struct nest_size *other) {
  return size->is_counted == other->is_counted ? work_of(size) > work_of(other) : size->is_counted;
}

static void collect_part(struct collector *collector, const struct sampled_nest *nest,
                         struct nest_part_row row, const struct fitted_part *fitted) {
  struct profile *profile = collector_profile(collector);
  const struct mprof_part *part = &nest->function->parts[nest->root + row.number];
  row.depth = fitted->depth;
  row.kind = part->kind;
  row.flags = fitted->flags;
  row.place = collect_place(collector, nest->function, part->place);
  row.name = profile_intern(profile, function_string(nest->function, part->name));
  row.start = fitted->start.constant;
  row.extent = fitted->extent.constant;
  row.latency = part->latency;
  row_id id = profile_add_nest_part(profile, row);
  for (uint32_t depth = 0; id && depth < fitted->depth; depth++)
    if (fitted->start.factors[depth] || fitted->extent.factors[depth])
      profile_add_nest_step(profile, (struct nest_step_row){id, depth, fitted->start.factors[depth],
                                                            fitted->extent.factors[depth]});
}

static void collect_nest(struct collector *collector, const struct sampled_nest *nest) {
  const struct nest_size *busiest = NULL;
  for (const struct nest_size *size = nest->sizes; size; size = size->next)
    busiest = size->fitted && (!busiest || is_busier(size, busiest)) ? size : busiest;
  if (!busiest)
    return;
  struct profile *profile = collector_profile(collector);
  struct nest_row row = {
      .place = collect_place(collector, nest->function, nest->function->parts[nest->root].place),
      .copy = nest->loop,
      .accesses = busiest->accesses,
      .entries = busiest->entries};
  bool is_new = !profile_find_nest(profile, row); /* or else another thread's stands for it */
  row_id id = profile_add_nest(profile, row);
  uint32_t count = id && is_new ? nest_part_count(nest->function, nest->root) : 0;
  for (uint32_t number = 0; number < count; number++)
    collect_part(collector, nest, (struct nest_part_row){.nest = id, .number = number},
                 &busiest->fitted[number]);
}

void nests_collect(struct collector *collector) {
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    for (const struct sampled_nest *nest = thread->nests; nest; nest = nest->next)
      collect_nest(collector, nest);
}
