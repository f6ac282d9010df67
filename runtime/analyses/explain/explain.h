/* The explain analysis estimates what objects, causes, reuse, tlb and sharing would find, from
 * three samples, and scales them to each site's exact counts of accesses and misses.
 *
 * - Watched lines, one in `period`, are followed throughout the run. They tell what takes long to
 *   show: cold and capacity misses, bytes used, reuse, and the loop that comes back to a line.
 * - Bursts are a few thousand requests in a row, of all lines. They tell what a sample of lines is
 *   too coarse for: conflicts in the first level or among a few lines, and the steps between
 *   misses.
 * - Censuses are a few hundred instructions in which every access is seen, even those that no cache
 *   needs to. They tell which data is accessed, and how often threads use a hot line.
 *
 * A run begins with every access watched, and the samples thin out as it goes on. This is the
 * analysis as the hooks see it. When accesses are events, it draws the samples from those. */
#ifndef RUNTIME_ANALYSES_EXPLAIN_EXPLAIN_H
#define RUNTIME_ANALYSES_EXPLAIN_EXPLAIN_H

#include "runtime/events/analysis.h"
#include "runtime/events/visit.h"
#include "runtime/misses/tlb_counts.h"
#include "runtime/reuse/histograms.h"

extern struct analysis explain_analysis;

/* The loops around a site, innermost first and on into its callers, and where their times are. */
struct site_loops {
  unsigned count;
  struct {
    const struct node *node;
    const uint64_t *entered, *iterated;
  } of[MOST_VISIT_LOOPS];
};

struct explain_site {
  const struct site_loops *loops; /* NULL until explain_find_loops */
  struct site_object *latest;
  struct latest_histogram histogram;
  struct tlb_counts tlb_misses;
};

static inline struct explain_site *explain_site(const struct frame_site *site) {
  return site_state(site, &explain_analysis);
}

/* These two are hook-safe. */
static inline bool explain_knows(const struct frame_site *site) {
  return explain_site(site)->loops;
}

static inline void explain_read_loop_times(const struct frame_site *site,
                                           struct loop_times *times) {
  const struct site_loops *loops = explain_site(site)->loops;
  for (unsigned index = 0; index < loops->count; index++)
    times[index] = (struct loop_times){*loops->of[index].entered, *loops->of[index].iterated};
}

/* The rest is for tasks. */

void explain_find_loops(struct frame_site *site);

/* False without memory. */
bool explain_take(struct thread *thread, const struct visit_batch *batch);

bool explain_is_bursting(const struct thread *thread);
/* During a burst: a site's fetch of `address` has evicted another line from a level. */
void explain_note_eviction(struct frame_site *site, enum level level, uint64_t address,
                           uint64_t evicted);

/* These set thread->watch, and so are for the thread itself. The first only ever watches
 * less, which needs no window closed. A stretch is a census, or the gap before the next; its visits
 * are to be taken after it has ended, and before the next begins. */
void explain_thin_out(struct thread *thread);
void explain_end_stretch(struct thread *thread, uint64_t clock);
void explain_begin_stretch(struct thread *thread, uint64_t clock);

#endif
