/* Follows the watched lines through the levels, much as the causes and reuse analyses follow all.
 * Evictions are mostly not seen, so a line's stay in a level ends when it is next fetched. */
#ifndef RUNTIME_ANALYSES_EXPLAIN_WATCHED_H
#define RUNTIME_ANALYSES_EXPLAIN_WATCHED_H

#include "runtime/analyses/explain/watched_level.h"
#include "runtime/events/visit.h"
#include "runtime/misses/records.h"
#include "runtime/reuse/stack.h"

struct explain_thread;

/* One thread's. */
struct watched_lines {
  struct watched_level
      levels[MOST_DEPTHS - 1]; /* the private ones; the first even if it is shared */
  struct lru_stack stack;      /* by the ids of the first level's lines */
  uint64_t visits;             /* since the pace was last told */
};

/* Wherever these return false, memory has run out. */

void watched_start(void);
bool watched_start_thread(struct watched_lines *watched);
void watched_end_thread(struct watched_lines *watched);

/* Tells the pace of the latest visits and requests, and follows it to any sparser sample. */
bool watched_keep_pace(struct watched_lines *watched, uint64_t requests);

static inline uint64_t watched_period(const struct watched_lines *watched) {
  return watched->levels[0].period;
}

/* Starts to load the records that these visits will need, so that their misses overlap. */
void watched_prefetch(const struct watched_lines *watched, const struct visit *visits,
                      size_t count);

/* Takes a visit to a line of the sample, whose object has been noted. */
bool watched_visit(struct explain_thread *state, struct visit *visit, bool counted);

/* Takes the units of a visit that made no request. */
void watched_add_units(struct watched_lines *watched, uint64_t line, uint64_t units);

/* The access has evicted a line of the sample. */
bool watched_note_eviction(struct explain_thread *state, const struct event *access, int depth,
                           uint64_t line);

/* No line counts as fetched by this thread any more. */
void watched_disown(struct thread *thread);

/* While all threads are stopped: sets everyone's `ongoing` usage. */
void watched_count_ongoing(void);

#endif
