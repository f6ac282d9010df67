#include "runtime/model/segments.h"

#include "runtime/model/thread.h"
#include "support/lock.h"
#include "support/map.h"
#include "support/memory.h"

#include <pthread.h>

static _Atomic uint64_t ticks, latest_fork;
static _Atomic uint64_t barrier_releases[64]; /* by a hash of the barrier */

/* Threads that have been created and have not yet started, as far as there is room. */
static struct creation {
  uint64_t time;   /* 0 if the place is free */
  uint64_t handle; /* 0 until the creator has returned */
} creations[256];
static struct lock creations_lock;

static _Atomic uint64_t *current_end(struct segments *segments) {
  return &segments->ends[segments->number % REMEMBERED_SEGMENTS];
}

void segments_arrive(struct segments *segments) {
  if (*current_end(segments) == UINT64_MAX)
    *current_end(segments) = ++ticks;
}

static void begin_segment(struct segments *segments, uint64_t time) {
  if (*current_end(segments) == UINT64_MAX)
    *current_end(segments) = time;
  segments->ends[(segments->number + 1) % REMEMBERED_SEGMENTS] = UINT64_MAX;
  segments->number++;
  segments->began = time;
}

/* A thread may start before its creator learns its handle. Then the earliest such creation stands
 * for its own. */
static uint64_t claim_creation(uint64_t handle) {
  struct creation *named = NULL, *unnamed = NULL;
  lock_acquire(&creations_lock);
  for (struct creation *each = creations; each < creations + COUNT_OF(creations); each++) {
    if (each->time && each->handle == handle && (!named || each->time > named->time))
      named = each;
    if (each->time && !each->handle && (!unnamed || each->time < unnamed->time))
      unnamed = each;
  }
  uint64_t time = named ? named->time : 0;
  if (named)
    named->time = 0;
  else if (unnamed)
    time = unnamed->time;
  lock_release(&creations_lock);
  return time;
}

void segments_start_thread(struct segments *segments) {
  segments_arrive(segments);
  segments->started = ++ticks;
  segments->handle = pthread_self();
  segments->hold.lock = segments->hold_depth = 0;
  begin_segment(segments, claim_creation(segments->handle));
}

struct segments *segments_of(uint64_t handle) {
  struct segments *latest = NULL;
  /* A detached thread is never joined, and so shares its handle with later ones. */
  for (struct thread *thread = threads_first(); thread; thread = thread->next)
    if (thread->segments.handle == handle &&
        (!latest || thread->segments.started > latest->started))
      latest = &thread->segments;
  return latest;
}

static struct creation *creation_at(uint64_t time) {
  return &creations[time % COUNT_OF(creations)];
}

void segments_begin_creating(struct segments *segments) {
  begin_segment(segments, segments->creation = ++ticks);
  lock_acquire(&creations_lock);
  *creation_at(segments->creation) = (struct creation){segments->creation, 0};
  lock_release(&creations_lock);
}

void segments_end_creating(const struct segments *segments, uint64_t handle) {
  lock_acquire(&creations_lock);
  const struct segments *created = segments_of(handle);
  bool has_started = created && created->started > segments->creation;
  struct creation *creation = creation_at(segments->creation);
  if (creation->time == segments->creation)
    *creation = (struct creation){has_started ? 0 : creation->time, handle};
  lock_release(&creations_lock);
}

void segments_join(struct segments *segments, struct segments *joined) {
  if (joined) {
    segments_arrive(joined);
    joined->handle = 0;
  }
  begin_segment(segments, ++ticks);
}

/* The first to leave sets the time for all, before any can arrive again. */
void segments_leave_barrier(struct segments *segments, uint64_t barrier) {
  _Atomic uint64_t *release = &barrier_releases[hash_mix(0, barrier) % COUNT_OF(barrier_releases)];
  segments_arrive(segments);
  uint64_t time = *release;
  if (time < *current_end(segments))
    atomic_compare_exchange_strong(release, &time, ++ticks);
  begin_segment(segments, *release);
}

void segments_fork_team(struct segments *segments) {
  uint64_t now = ++ticks;
  latest_fork = now;
  begin_segment(segments, now);
}

void segments_enter_region(struct segments *segments) { begin_segment(segments, latest_fork); }
