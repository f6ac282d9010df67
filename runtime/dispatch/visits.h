/* Gathers the sample of the explain analysis, while the other accesses stay on the fast path.
 *
 * A watched line's window covers only bytes that have been used, so each access to others traps and
 * is queued as a visit. If the caches must see it too, its request is charged to the visit, which
 * so learns which levels it missed. This is hook-safe code. */
#ifndef RUNTIME_DISPATCH_VISITS_H
#define RUNTIME_DISPATCH_VISITS_H

#include "runtime/analyses/cache/caches.h"
#include "runtime/dispatch/stack_log.h"
#include "runtime/events/visit.h"
#include "runtime/model/thread.h"
#include "simulator/line_sample.h"

/* Each request may be a visit, and there may be this many others. */
enum { MOST_UNREQUESTED_VISITS = 512 };

/* Only its thread appends. Whoever holds the thread's lock may take what is published. */
struct visit_queue {
  struct visit *next, *taken;
  struct visit *_Atomic published; /* the visits before this have their requests committed */
  uint32_t unrequested;
  uint64_t next_handover; /* the clock from which another release may empty the queue */
  struct stack_log stack_log;
  struct visit visits[REQUEST_QUEUE_SIZE + MOST_UNREQUESTED_VISITS];
};

static inline void visits_publish(struct visit_queue *queue) {
  atomic_store_explicit(&queue->published, queue->next, memory_order_release);
}

/* For a thread that has a queue. */
ALWAYS_INLINE bool is_watched(const struct thread *thread, uint64_t line) {
  return thread->watch.every_access || sample_has(thread->watch.period, line);
}

/* Whether explain can do without hearing of a stack variable, which this logs, until the next
 * census. */
ALWAYS_INLINE bool visits_log_variable(struct thread *thread, const struct frame_site *site,
                                       const struct record *probe) {
  struct stack_log *log = &thread->visits->stack_log;
  return stack_log_add(log, probe->subject, probe->word, probe->address) &&
         !thread->watch.every_access &&
         stack_log_suffices(log, site, probe->address, site_word_size(probe->word));
}

/* Makes sure that explain sees at least one access of each site, however few it makes. */
void visits_introduce(struct thread *thread, struct frame_site *site, uint64_t address);

/* Queues a visit to some units of the line at `address`, with its request unless that is NULL. */
void visits_add(struct thread *thread, struct frame_site *site, uint64_t address, uint64_t units,
                const struct request *request);

/* An allocation or a free. */
void visits_add_lifetime(struct thread *thread, struct event event);

/* A thread may hand a new block to another at its next release, so that must empty the queue. This
 * is rationed, as some programs allocate and release all the time. */
void visits_expect_handover(struct thread *thread);
void visits_note_handover(struct thread *thread);

/* The watcher of struct caches. */
void visits_add_streamed(struct caches *caches, struct request *request, uint64_t line);

#endif
