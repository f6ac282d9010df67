/* What explain keeps for each thread, and for each access in the source. */
#ifndef RUNTIME_ANALYSES_EXPLAIN_STATE_H
#define RUNTIME_ANALYSES_EXPLAIN_STATE_H

#include "runtime/analyses/explain/bursts.h"
#include "runtime/analyses/explain/explain.h"
#include "runtime/analyses/explain/pace.h"
#include "runtime/analyses/explain/pages.h"
#include "runtime/analyses/explain/shared_sample.h"
#include "runtime/analyses/explain/watched.h"
#include "runtime/misses/records.h"
#include "runtime/model/thread.h"

/* Lines, and the units that were used of them between a fetch and the next. */
struct usage {
  uint64_t lines, units;
};

/* What the samples saw of a site_object. A weighted count stands for the whole run. */
struct observations {
  struct miss_source source; /* weighted: misses of watched lines, and steps in bursts */
  struct observed {
    uint64_t sightings;            /* of any kind */
    uint64_t accesses;             /* in censuses, weighted */
    uint64_t steps;                /* weighted */
    uint64_t bursts, latest_burst; /* in which it missed */
    struct level_observed {
      uint64_t watched_misses, burst_misses;
      uint64_t weighted_burst_misses, weighted_conflicts;
      struct usage ended, ongoing;
    } levels[MOST_DEPTHS];
  } seen;
  struct estimate *estimate; /* while collecting */
};

struct explain_thread {
  struct miss_records records; /* of struct observations */
  struct histograms histograms;
  struct pace pace;
  struct watched_lines watched;
  struct bursts bursts;
  struct pages pages;
  struct shared_sample shared;
};

extern struct data_depths explained_depths;

static inline struct explain_thread *explain_thread(const struct thread *thread) {
  return thread_state(thread, &explain_analysis);
}

static inline unsigned explained_line_shift(void) {
  return (unsigned)__builtin_ctzll(settings.line_size);
}

/* Whether the tables of an analysis are left for explain to estimate. */
static inline bool is_estimated(enum analysis_id analysis) {
  return !settings_want(&settings, analysis);
}

/* For an access whose object has been noted; NULL without memory. */
static inline struct observations *observations_of(struct explain_thread *state,
                                                   const struct event *access) {
  struct observations *found = site_object_of(
      &state->records.miss_sources, &explain_site(access->site)->latest, access, sizeof *found);
  if (found)
    found->seen.sightings++;
  return found;
}

#endif
