#include "runtime/reuse/histograms.h"

#include "runtime/data/objects.h"
#include "runtime/model/thread.h"

struct histogram *histogram_look_up(struct histograms *histograms, const struct event *access) {
  struct frame_site *site = access->site;
  const struct node *node = site->node ? site->node : frame_node(site->frame, site_loop(site));
  struct map_key key = {(uintptr_t)enclosing_loop(node), access->object};
  struct map_entry *entry = node ? map_insert(&histograms->by_loop_and_object, key) : NULL;
  if (entry && !entry->pointer)
    entry->pointer = arena_allocate(&histograms->arena, sizeof(struct histogram));
  return entry ? entry->pointer : NULL;
}

void histograms_release(struct histograms *histograms) {
  map_release(&histograms->by_loop_and_object);
  arena_release(&histograms->arena);
}

static uint64_t shelved(const struct histogram *histogram, unsigned bin) {
  const uint64_t *shelf = histogram->shelves[bin / SHELF_BINS];
  return shelf ? shelf[bin % SHELF_BINS] : 0;
}

static uint64_t accesses_in(const struct histogram *histogram, unsigned bin, uint64_t all) {
  if (bin != BIN_SMALLEST)
    return shelved(histogram, bin);
  for (unsigned other = 0; other < BIN_COUNT; other++)
    all -= min_u64(all, shelved(histogram, other));
  return all;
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
                              const struct map_entry *entry, uint64_t all) {
  struct profile *profile = collector_profile(collector);
  const struct node *node = (const struct node *)entry->key.first;
  row_id loop = loop_row_of(collector, node), object = collect_object(collector, entry->key.second);
  uint64_t *sum = sum_of(collector, sums, node);
  for (unsigned bin = 0; sum && bin < BIN_COUNT; bin++) {
    uint64_t accesses = accesses_in(entry->pointer, bin, all);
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

void collect_histograms(struct collector *collector, const struct thread *thread,
                        const struct histograms *histograms, uint64_t all_accesses) {
  if (!thread->nodes)
    return;
  struct profile *profile = collector_profile(collector);
  uint64_t **sums = collector_allocate(collector, (thread->nodes->number + 1) * sizeof *sums);
  if (!sums)
    return;
  const struct map *map = &histograms->by_loop_and_object;
  uint64_t counted = 0;
  for (struct map_entry *entry = NULL; (entry = map_next(map, entry));)
    counted += entry->pointer ? ((struct histogram *)entry->pointer)->accesses : 0;
  for (struct map_entry *entry = NULL; (entry = map_next(map, entry));) {
    const struct histogram *histogram = entry->pointer;
    if (histogram)
      collect_histogram(
          collector, sums, entry,
          scale_u64(histogram->accesses, all_accesses ? all_accesses : counted, counted));
  }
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
