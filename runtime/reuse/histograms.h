/* One thread's reuse distances, for each object in each loop's body. */
#ifndef RUNTIME_REUSE_HISTOGRAMS_H
#define RUNTIME_REUSE_HISTOGRAMS_H

#include "runtime/collect/collect.h"
#include "runtime/events/event.h"
#include "runtime/reuse/scale.h"

enum { SHELF_BINS = 16 };

/* Most need few bins, so those come in shelves. BIN_SMALLEST has the accesses that no other has. */
struct histogram {
  uint64_t accesses;
  uint64_t *shelves[BIN_COUNT / SHELF_BINS];
};

/* Zero-initialise it. */
struct histograms {
  struct map by_loop_and_object; /* the loop's node is NULL outside any */
  struct arena arena;
};

/* Where a site's latest access was counted. Zero it when the histograms are released. */
struct latest_histogram {
  struct histogram *histogram;
  uint32_t object;
};

struct histogram *histogram_look_up(struct histograms *histograms, const struct event *access);

/* NULL without memory. */
static inline struct histogram *histogram_of(struct histograms *histograms,
                                             struct latest_histogram *latest,
                                             const struct event *access) {
  if (!latest->histogram || latest->object != access->object)
    *latest = (struct latest_histogram){histogram_look_up(histograms, access), access->object};
  return latest->histogram;
}

/* For any bin but the smallest. False without memory. */
static inline bool histogram_add(struct histograms *histograms, struct histogram *histogram,
                                 unsigned bin, uint64_t accesses) {
  uint64_t **shelf = &histogram->shelves[bin / SHELF_BINS];
  if (!*shelf)
    *shelf = arena_allocate(&histograms->arena, SHELF_BINS * sizeof **shelf);
  if (*shelf)
    (*shelf)[bin % SHELF_BINS] += accesses;
  return *shelf;
}

void histograms_release(struct histograms *histograms);

/* Fills the tables reuse and loop_reuse. If the histograms' counts of accesses are estimates,
 * `all_accesses` is what they should add up to; otherwise it is 0. */
void collect_histograms(struct collector *collector, const struct thread *thread,
                        const struct histograms *histograms, uint64_t all_accesses);

#endif
