/* What an analysis is. Each defines `struct analysis NAME_analysis` for its row of analyses.def.
 * Every callback is optional. All run in a task, with the thread in question locked, but not
 * necessarily on that thread. They may use floating point and libc's signal-safe functions. */
#ifndef RUNTIME_EVENTS_ANALYSIS_H
#define RUNTIME_EVENTS_ANALYSIS_H

#include "runtime/events/event.h"
#include "runtime/model/losses.h"

#include <stdatomic.h>

struct collector;

enum analysis_want {
  WANTS_ACCESSES = 1 << 0,
  WANTS_TREE = 1 << 1,      /* the nodes of sites; entries, iterations and exits of loops */
  WANTS_LIFETIMES = 1 << 2, /* allocations, on the stack too, and frees */
  WANTS_SEGMENTS = 1 << 3,  /* thread->segments is kept up to date */
  WANTS_CALLS = 1 << 4,     /* with WANTS_TREE: entries and exits of functions and regions too */
};

enum taking { TAKING_DECLINED, TAKING_DONE, TAKING_FAILED };

struct analysis {
  unsigned wants; /* it may be given other events too */
  /* Each has a bit for each enum note: what it notes in batches; what `consume` reads, which an
   * earlier analysis must note; and what `consume_late` reads if any analysis has noted it. */
  unsigned notes, inputs, late_inputs;
  uint64_t measures; /* a bit for each enum cost that it charges */
  /* Zeroed state of its own in each thread, node and frame_site. */
  size_t thread_size, node_size, site_size;

  /* Before any thread; may change the fields above. Wherever a callback returns false, memory has
   * run out: the analysis gets no more events, is still collected, and the report says so. */
  bool (*start)(void);
  bool (*start_thread)(struct thread *thread);
  bool (*consume)(struct thread *thread, struct batch *batch);
  /* A shortcut: unless it declines, `consume` is not given these events. It can note nothing in
   * them, and gets nothing that others would have noted. */
  enum taking (*consume_streams)(struct thread *thread, const struct stream_batch *batch);
  /* A shortcut, offered when no other analysis consumes events: the queue as it is. */
  enum taking (*consume_records)(struct thread *thread, struct record_batch *batch);
  /* The same batch again, with all that later analyses noted in it. */
  bool (*consume_late)(struct thread *thread, struct batch *batch);
  /* Finish any work that it has queued for itself. */
  void (*flush)(struct thread *thread);
  /* The thread was off, so it has made accesses that nobody saw. */
  void (*resume)(struct thread *thread);
  /* The thread has ended: free what collecting does not need. A later thread may take over its
   * tree and totals, with a new number and another start_thread. */
  void (*end_thread)(struct thread *thread);
  /* Forget the thread's totals, but keep what the model holds. */
  void (*reset_thread)(struct thread *thread);
  /* Forget the totals that belong to no thread. Every thread is locked, and has been reset. */
  void (*reset)(void);
  /* In a forked child, before the resets. No lock of a thread was held by anyone else. */
  void (*forked)(void);
  /* Add to the profile. Every thread is locked. The run may go on and be collected again. */
  void (*collect)(struct collector *collector);

  /* Set at start-up. */
  size_t thread_offset, node_offset, site_offset;
};

/* The analyses that are switched on, taken together. */
extern struct analysis_set {
  unsigned wants, inputs;
  _Atomic uint32_t running; /* a bit for each enum analysis_id that has not run out of memory */
} analysis_set;

static inline bool analyses_want(enum analysis_want want) { return analysis_set.wants & want; }
static inline bool analyses_read(enum note note) { return analysis_set.inputs & note; }

static inline bool analysis_is_running(enum analysis_id id) {
  return atomic_load_explicit(&analysis_set.running, memory_order_relaxed) >> id & 1;
}

/* For an analysis that runs out of memory where it cannot return false. */
static inline void analysis_stop(enum analysis_id id) {
  analysis_set.running &= ~(UINT32_C(1) << id);
}

static inline void *thread_state(const struct thread *thread, const struct analysis *analysis) {
  return (char *)thread + analysis->thread_offset;
}
static inline void *node_state(const struct node *node, const struct analysis *analysis) {
  return (char *)node + analysis->node_offset;
}
static inline void *site_state(const struct frame_site *site, const struct analysis *analysis) {
  return (char *)site + analysis->site_offset;
}

#endif
