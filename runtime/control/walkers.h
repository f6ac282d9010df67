/* Each thread has a walker, with a cursor in each chain. This is the half that threads share.
 *
 * One lock guards where every cursor is, so that of two threads that race to a broadcast alarm
 * exactly one fires it. Moving a cursor, or asking for a mode, marks the walker as behind; its
 * thread then catches up by itself, because only it knows its clock and may change its mode. The
 * lock is only ever held within a task, and so never across a fork or while a profile is collected.
 */
#ifndef RUNTIME_CONTROL_WALKERS_H
#define RUNTIME_CONTROL_WALKERS_H

#include "runtime/control/journal.h"
#include "runtime/control/plan.h"
#include "runtime/model/thread.h"

#define NEVER UINT64_MAX

struct place {
  const struct alarm *alarm; /* NULL while the chain waits, and when it has ended */
  uint64_t pass;
  bool ended;
};

struct cursor {
  /* Under the lock. */
  struct place place;
  bool moved;
  /* The thread's own. */
  const struct alarm *armed;
  uint64_t seen; /* occurrences, or the samples that have ended */
  uint64_t due;  /* instructions */
  uint64_t next_period;
  bool in_sample;
};

struct walker {
  struct walker *next;
  struct thread *thread; /* NULL for the newcomer */
  atomic_bool behind;
  /* Under the lock. */
  enum mode mode;
  bool mode_changed;
  /* The thread's own. */
  struct vector actions; /* of struct action */
  size_t actions_done;
  struct event_queue owed;
  uint64_t held_since; /* NEVER unless handlers are running */
  struct cursor cursors[];
};

/* A reset or a dump. */
struct action {
  const struct alarm *alarm;
  struct thread *target;
};

/* An alarm, as `self` fires it on behalf of `target`. They differ only for an external one. */
struct firing {
  struct walker *self, *target;
  const struct alarm *alarm;
  enum memprof_event_kind event;
  uintptr_t address;
  uint64_t pass;
  uint64_t time; /* when the next timeout counts from, or 0 for now */
};

static inline uint64_t later_by(uint64_t time, uint64_t delay) {
  return delay < NEVER - time ? time + delay : NEVER;
}

static inline bool concerns(const struct alarm *alarm, const struct walker *walker) {
  return alarm && (alarm->thread == ANY_THREAD ||
                   (walker->thread && alarm->thread == walker->thread->number));
}

/* The plan must last. False without memory. */
bool walkers_start(const struct plan *plan);

/* In a forked child, which has only this thread. */
void walkers_forked(struct thread *thread);

/* The rest needs this lock. */
extern struct lock walkers_lock;

/* Puts a new thread where the broadcasts so far have led, and returns the mode to begin in. Without
 * memory, thread->control stays NULL. */
enum mode walkers_add(struct thread *thread);

/* Firing is announcing, obeying, and moving on to the next alarm. */
void walkers_fire(struct firing firing);
void walkers_announce(struct firing firing);
void walkers_obey(struct firing firing);
void walkers_ask_mode(enum mode mode);

void walkers_fire_signal(struct walker *self, int number);
void walkers_fire_timeouts(struct walker *self);
/* Takes over the duty of telling the handlers about signals and timeouts. */
void walkers_claim_events(struct walker *self);

/* In any thread. */
bool walkers_have_fired(const struct alarm *alarm);

#endif
