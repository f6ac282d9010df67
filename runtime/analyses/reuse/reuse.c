/* The reuse distance of every access, in lines of the first data level, within its own thread.
 *
 * As in the caches, an access that lies in two lines touches both, and misses if either does. */
#include "runtime/analyses/reuse/scale.h"
#include "runtime/analyses/reuse/stack.h"
#include "runtime/data/objects.h"
#include "runtime/events/analysis.h"
#include "runtime/model/thread.h"

extern struct analysis reuse_analysis;

enum { FIRST_CAPACITY = 1 << 18, SHELF_BINS = 16 };

/* The accesses to one object in one loop's body. Most need few bins, so those come in shelves. */
struct histogram {
  uint64_t nearest; /* BIN_SMALLEST */
  uint64_t *shelves[BIN_COUNT / SHELF_BINS];
};

struct thread_reuse {
  struct lru_stack stack;
  struct map histograms; /* by a loop's node, or NULL outside any, and an object */
  struct arena arena;
};

/* Where a site's latest access was counted. */
struct site_reuse {
  struct histogram *histogram;
  uint32_t object;
};

static struct thread_reuse *reuse_of(const struct thread *thread) {
  return thread_state(thread, &reuse_analysis);
}

static struct site_reuse *latest_of(const struct frame_site *site) {
  return site_state(site, &reuse_analysis);
}

static bool start_thread(struct thread *thread) {
  return stack_start(&reuse_of(thread)->stack, FIRST_CAPACITY);
}

static void end_thread(struct thread *thread) { stack_release(&reuse_of(thread)->stack); }

/* NULL without memory. */
static struct histogram *find_histogram(struct thread_reuse *reuse, const struct event *event) {
  struct frame_site *site = event->site;
  const struct node *node =
      site->node ? site->node
                 : frame_node(site->frame, site->frame->function->blocks[site->info->block].loop);
  struct map_key key = {(uintptr_t)enclosing_loop(node), event->object};
  struct map_entry *entry = node ? map_insert(&reuse->histograms, key) : NULL;
  if (!entry)
    return NULL;
  if (!entry->pointer)
    entry->pointer = arena_allocate(&reuse->arena, sizeof(struct histogram));
  *latest_of(site) = (struct site_reuse){entry->pointer, event->object};
  return entry->pointer;
}

static inline bool count_in_bin(struct arena *arena, struct histogram *histogram, unsigned bin) {
  uint64_t **shelf = &histogram->shelves[bin / SHELF_BINS];
  if (!*shelf)
    *shelf = arena_allocate(arena, SHELF_BINS * sizeof **shelf);
  if (!*shelf)
    return false;
  ++(*shelf)[bin % SHELF_BINS];
  return true;
}

static inline bool touch_lines(struct lru_stack *stack, uint64_t first, uint64_t last,
                               uint32_t near, uint32_t *deepest) {
  *deepest = 0;
  for (uint32_t depth; stack_touch(stack, first, near, &depth); first++) {
    *deepest = max_u64(*deepest, depth);
    if (first >= last)
      return true;
  }
  return false;
}

static bool consume(struct thread *thread, struct batch *batch) {
  struct thread_reuse *reuse = reuse_of(thread);
  const unsigned line_shift = __builtin_ctzll(settings.line_size);
  const uint32_t near = SMALLEST_SIZE >> line_shift;
  const bool counted = batch->counted;
  for (size_t index = 0; index < batch->access_count; index++) {
    const struct event *event = batch->accesses[index];
    uint32_t depth;
    if (!touch_lines(&reuse->stack, event->address >> line_shift,
                     (event->address + event->size - 1) >> line_shift, near, &depth))
      return false;
    if (!counted)
      continue;
    const struct site_reuse *latest = latest_of(event->site);
    struct histogram *histogram = latest->object == event->object && latest->histogram
                                      ? latest->histogram
                                      : find_histogram(reuse, event);
    if (!histogram)
      return false;
    if (depth <= near) {
      histogram->nearest++;
      continue;
    }
    unsigned bin = depth == STACK_COLD ? BIN_COLD : bin_of_size((uint64_t)depth << line_shift);
    if (!count_in_bin(&reuse->arena, histogram, bin))
      return false;
  }
  return true;
}

static void reset_thread(struct thread *thread) {
  for (struct frame_site *site = thread->sites; site; site = site->next)
    *latest_of(site) = (struct site_reuse){0};
  map_release(&reuse_of(thread)->histograms);
  arena_release(&reuse_of(thread)->arena);
}

static uint64_t accesses_in(const struct histogram *histogram, unsigned bin) {
  const uint64_t *shelf = histogram->shelves[bin / SHELF_BINS];
  if (bin == BIN_SMALLEST)
    return histogram->nearest;
  return shelf ? shelf[bin % SHELF_BINS] : 0;
}

static row_id loop_row_of(struct collector *collector, const struct node *loop) {
  return loop ? collect_loop(collector, loop->frame->function, loop->loop) : 0;
}

/* A source loop may enclose another copy of itself. */
static bool is_outermost_copy(struct collector *collector, const struct node *loop) {
  row_id row = loop_row_of(collector, loop);
  while ((loop = enclosing_loop(loop->parent)))
    if (loop_row_of(collector, loop) == row)
      return false;
  return true;
}

/* The bins of a loop with all that it runs; NULL without memory. Number 0 is the whole thread. */
static uint64_t *sum_of(struct collector *collector, uint64_t **sums, const struct node *loop) {
  uint64_t **sum = &sums[loop ? loop->number : 0];
  if (!*sum)
    *sum = collector_allocate(collector, BIN_COUNT * sizeof **sum);
  return *sum;
}

static void collect_histogram(struct collector *collector, uint64_t **sums,
                              const struct map_entry *entry) {
  struct profile *profile = collector_profile(collector);
  const struct node *node = (const struct node *)entry->key.first;
  row_id loop = loop_row_of(collector, node), object = collect_object(collector, entry->key.second);
  uint64_t *sum = sum_of(collector, sums, node);
  for (unsigned bin = 0; sum && bin < BIN_COUNT; bin++) {
    uint64_t accesses = accesses_in(entry->pointer, bin);
    if (!accesses)
      continue;
    sum[bin] += accesses;
    if (object)
      profile_add_reuse(profile, (struct reuse_row){0, object, size_of_bin(bin), accesses});
    if (loop)
      profile_add_loop_reuse(profile,
                             (struct loop_reuse_row){loop, object, size_of_bin(bin), accesses});
  }
}

static void collect_sum(struct profile *profile, row_id loop, const uint64_t *sum) {
  for (unsigned bin = 0; sum && bin < BIN_COUNT; bin++)
    if (sum[bin])
      profile_add_reuse(profile, (struct reuse_row){loop, 0, size_of_bin(bin), sum[bin]});
}

static void collect_thread(struct collector *collector, const struct thread *thread) {
  struct profile *profile = collector_profile(collector);
  uint64_t **sums = collector_allocate(collector, (thread->nodes->number + 1) * sizeof *sums);
  if (!sums)
    return;
  const struct map *histograms = &reuse_of(thread)->histograms;
  for (struct map_entry *entry = NULL; (entry = map_next(histograms, entry));)
    if (entry->pointer)
      collect_histogram(collector, sums, entry);
  /* Newest first, so a loop comes before those around it. */
  for (const struct node *loop = thread->nodes; loop; loop = loop->next) {
    const uint64_t *sum = sums[loop->number];
    uint64_t *outer = sum ? sum_of(collector, sums, enclosing_loop(loop->parent)) : NULL;
    for (unsigned bin = 0; outer && bin < BIN_COUNT; bin++)
      outer[bin] += sum[bin];
    if (sum && is_outermost_copy(collector, loop))
      collect_sum(profile, loop_row_of(collector, loop), sum);
  }
  collect_sum(profile, 0, sums[0]);
}

static void collect(struct collector *collector) {
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    if (thread->nodes)
      collect_thread(collector, thread);
}

struct analysis reuse_analysis = {
    .wants = WANTS_ACCESSES,
    .inputs = NOTE_OBJECTS,
    .thread_size = sizeof(struct thread_reuse),
    .site_size = sizeof(struct site_reuse),
    .start_thread = start_thread,
    .consume = consume,
    .end_thread = end_thread,
    .reset_thread = reset_thread,
    .collect = collect,
};
