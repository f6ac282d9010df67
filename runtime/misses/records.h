/* What is counted to explain misses, whether of every access or of a sample. */
#ifndef RUNTIME_MISSES_RECORDS_H
#define RUNTIME_MISSES_RECORDS_H

#include "runtime/collect/collect.h"
#include "runtime/data/site_objects.h"
#include "runtime/misses/ideal_cache.h"

/* The data levels that are on, nearest first, are at depths from 0. */
enum { MOST_DEPTHS = LEVEL_COUNT - LEVEL_D1 };

struct data_depths {
  int count, private_count; /* the last level is shared by all threads */
  enum level levels[MOST_DEPTHS];
};

struct data_depths data_depths_of(const struct geometry caches[LEVEL_COUNT]);

static inline bool missed_at(const struct data_depths *depths, const struct event *access,
                             int depth) {
  return event_missed(access, miss_level_of(depths->levels[depth]));
}

struct miss_totals {
  /* Of first-level misses: see the table miss_steps. */
  struct step_totals {
    uint64_t strided, regular, aligned;
  } steps;
  struct level_totals {
    uint64_t misses[CAUSE_COUNT], fetches;
    uint64_t units_used, units_in_use; /* of lines that have left, and of those still there */
    uint64_t samples;                  /* on which these rest, if they are estimates */
  } levels[MOST_DEPTHS];
};

static inline uint64_t all_misses(const struct level_totals *totals) {
  return totals->misses[CAUSE_COLD] + totals->misses[CAUSE_CAPACITY] +
         totals->misses[CAUSE_CONFLICT];
}

/* A site_object that has missed. */
struct miss_source {
  struct site_object site_object;
  uint64_t last_address; /* of its first-level misses */
  int64_t last_step, last_move;
  int64_t stride, votes; /* the step of the majority, if there is one, and its lead */
  struct miss_totals totals;
};

/* Zero-initialise it. */
struct miss_records {
  struct site_objects miss_sources;
  struct map evictions; /* from a miss source and its evictor's tag to a count */
  struct map refetches; /* from a miss source and a carrier's node to struct refetches */
};

struct refetches {
  const struct node *loop;
  uint64_t misses, stepping, fetches_between;
};

/* An evictor's address leaves room for the depth and for whether the miss was a conflict. */
enum { TAG_CONFLICT = 1, TAG_DEPTH_SHIFT = 1, TAG_MASK = 7 };

/* Each of these stands for `weight` misses. Those that return false have run out of memory. */

/* The source has missed the first level at this address. */
void note_step(struct miss_source *source, uint64_t address, unsigned line_shift, uint64_t weight);

/* The source has missed a line that `evictor`, which may be NULL, had evicted. */
bool note_eviction(struct miss_records *records, const struct miss_source *source,
                   const struct miss_source *evictor, int depth, enum cause cause, uint64_t weight);

/* A first-level miss, at `offset`, of a line that was fetched before. */
struct refetch {
  const struct line *line;
  uint64_t offset;
  const struct node *loop, *carrier; /* either may be NULL */
  uint64_t fetches_between;
};
bool note_refetch(struct miss_records *records, struct miss_source *source, struct refetch refetch,
                  uint64_t weight);

/* Zeroes every total. */
void miss_records_reset(struct miss_records *records);

/* Gives the totals to report for a source. Its evictions and refetches are scaled to match. */
typedef const struct miss_totals *totals_estimator(const struct miss_source *source);

/* `estimate` is NULL for records of every access. */
void collect_miss_records(struct collector *collector, const struct miss_records *records,
                          const struct data_depths *depths, totals_estimator *estimate);

#endif
