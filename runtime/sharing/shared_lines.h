/* What each thread does to each line. Threads note that on their own, and are compared only when
 * the profile is collected, so the result does not depend on when they ran.
 *
 * They meet on a line when one finds that the last to use it was another, in a segment that could
 * overlap its own. Threads that never meet there cannot take it from each other. A line is known by
 * a key, which is its number unless the lines are a sample. */
#ifndef RUNTIME_SHARING_SHARED_LINES_H
#define RUNTIME_SHARING_SHARED_LINES_H

#include "runtime/collect/collect.h"
#include "runtime/data/site_objects.h"
#include "runtime/model/thread.h"
#include "support/shadow.h"

#include <sys/single_threaded.h>

/* What one site_object did to one line. */
struct line_access {
  struct line_access *next;
  const struct site_object *site_object;
  uint64_t units; /* a bit for each that it accessed */
  uint64_t accesses : 63, has_repeated : 1;
  /* The lock that it had every time, or 0; its latest hold of that; and in how many it accessed. */
  struct hold hold;
  uint64_t holds;
};

struct thread_line {
  struct line_access *accesses;
  uint64_t segment; /* in which the thread last made itself the line's user */
  uint64_t met;     /* a thread_bit for each that it has met */
  uint64_t concurrent : 60, is_concurrent : 1; /* accesses after such a meeting, in its segment */
  /* Whether one of those, with a store on either side, was to the other's units, or to different
   * ones. What a thread does to the line in another phase does not show here. */
  uint64_t has_clashed : 1, has_met_apart : 1;
  uint64_t rival_has_stored : 1, rival_units; /* as of the latest meeting */
};

/* One thread's. Zero-initialise it. */
struct shared_lines {
  struct shadow lines; /* of struct thread_line, by key */
  struct arena arena;
};

static inline uint64_t thread_bit(const struct thread *thread) {
  return UINT64_C(1) << thread->index % 64;
}

static inline bool stores_to_line(const struct site_object *site_object) {
  return site_object->site->info->kind == MPROF_SITE_STORE;
}

/* libc knows of a second thread from its creation on, and we only once it has run. */
static inline bool lines_may_be_shared(void) { return !__libc_single_threaded || threads_are_many; }

struct shared_access {
  const struct site_object *site_object;
  uint64_t key, units;
  uint64_t weight; /* how many accesses it stands for */
  struct hold hold;
};

/* False without memory. */
bool shared_lines_note(struct shared_lines *lines, const struct thread *thread,
                       const struct shared_access *access);
void shared_lines_reset(struct shared_lines *lines);

static inline bool renews_lines(const struct event *event) {
  return (event->kind == EVENT_ALLOCATE || event->kind == EVENT_STACK_ALLOCATE) && event->extent;
}

/* What an allocation that covers some units of a line renews. A stack's lines are all its own. */
static inline uint64_t renewed_units(const struct event *allocation, uint64_t covered) {
  return allocation->kind == EVENT_STACK_ALLOCATE ? UINT64_MAX : covered;
}

/* These units of some lines now belong to a new block or variable, which nobody has used. */
void shared_lines_renew(uint64_t first_key, uint64_t end_key, uint64_t units);
bool threads_have_met_on(uint64_t key);

/* How to read the lines of one analysis. */
struct contention_source {
  const struct shared_lines *(*lines_of)(const struct thread *thread);
  /* Of a sample; or NULL. Gives a key's line, and returns how many lines that stands for. */
  uint64_t (*identify)(uint64_t key, uint64_t *line);
};

/* Fills the tables sharing and sharers, and charges the transfers. */
void collect_contention(struct collector *collector, const struct contention_source *source);

#endif
