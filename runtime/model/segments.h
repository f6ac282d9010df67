/* When threads could have run side by side, whatever the schedule was.
 *
 * Creating and joining threads, and barriers, cut a thread's life into segments. A segment begins
 * when the thread is let go, and ends when another may count on its being over, both by one clock
 * that ticks only at such events. Two segments can overlap if those intervals do. Locks cut
 * nothing, since another schedule would have granted them in another order. */
#ifndef RUNTIME_MODEL_SEGMENTS_H
#define RUNTIME_MODEL_SEGMENTS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { REMEMBERED_SEGMENTS = 256 };

/* The outermost lock that a thread has, or 0, and how often it has taken one. */
struct hold {
  uint64_t lock, number;
};

/* One thread's. Zero-initialise it; a later thread may take it over. */
struct segments {
  uint64_t began;                             /* the current one */
  _Atomic uint64_t number;                    /* of the current one */
  _Atomic uint64_t ends[REMEMBERED_SEGMENTS]; /* by number; UINT64_MAX while it goes on */
  _Atomic uint64_t handle;                    /* the pthread_t, until the thread is joined */
  _Atomic uint64_t started;                   /* when the thread first ran */
  uint64_t joining;                           /* the pthread_t that it waits for */
  uint64_t creation;                          /* when it last began to create a thread */
  struct hold hold;
  uint64_t hold_depth;
};

/* Whether a segment of another thread had not ended when the current one of this thread began. */
static inline bool segments_overlap(const struct segments *own, const struct segments *other,
                                    uint64_t number) {
  uint64_t latest = atomic_load_explicit(&other->number, memory_order_relaxed);
  if (latest - number >= REMEMBERED_SEGMENTS)
    number = latest + 1; /* the oldest that is remembered, which ended later */
  return atomic_load_explicit(&other->ends[number % REMEMBERED_SEGMENTS], memory_order_relaxed) >
         own->began;
}

/* The rest is for tasks of the thread, once the analyses have had all its accesses. */

void segments_start_thread(struct segments *segments);
/* NULL if the thread has run no instrumented code. */
struct segments *segments_of(uint64_t handle);
void segments_begin_creating(struct segments *segments);
void segments_end_creating(const struct segments *segments, uint64_t handle);
/* `joined` is NULL for a thread that ran no instrumented code, and for a team. */
void segments_join(struct segments *segments, struct segments *joined);
void segments_arrive(struct segments *segments);
void segments_leave_barrier(struct segments *segments, uint64_t barrier);
void segments_fork_team(struct segments *segments);
void segments_enter_region(struct segments *segments);

#endif
