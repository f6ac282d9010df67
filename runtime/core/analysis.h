/* What an analysis gives the core. Each defines `struct analysis NAME_analysis` for its row of
 * analyses.def. Every callback is optional. All run on the runtime's own stack, with the
 * program's registers and errno saved and the thread in question locked, but not necessarily on
 * that thread. They may use floating point and libc's signal-safe functions. */
#ifndef RUNTIME_CORE_ANALYSIS_H
#define RUNTIME_CORE_ANALYSIS_H

#include "runtime/core/event.h"
#include "runtime/settings/settings.h"

struct collector;
struct record;

enum analysis_want {
  WANTS_ACCESSES = 1 << 0,
  WANTS_TREE = 1 << 1,      /* entries, iterations and exits */
  WANTS_LIFETIMES = 1 << 2, /* births, allocations and frees */
  WANTS_FILLS = 1 << 3,
};

enum taking { TAKING_DECLINED, TAKING_DONE, TAKING_FAILED };

struct analysis {
  unsigned wants;    /* it may be given other events too */
  uint64_t measures; /* a bit for each enum cost that it charges */
  /* Zeroed state of its own in each thread, node and use. */
  size_t thread_size, node_size, use_size;

  /* Before any thread; may change the fields above. Wherever a callback returns false, memory has
   * run out: the analysis gets no more events, is still collected, and the report says so. */
  bool (*start)(void);
  bool (*start_thread)(struct thread *thread);
  bool (*consume)(struct thread *thread, struct batch *batch);
  /* A shortcut: unless it declines, `consume` is not given these events. It can note nothing in
   * them, and gets nothing that others would have noted. */
  enum taking (*consume_streams)(struct thread *thread, const struct stream_batch *batch);
  /* A shortcut, offered when no other analysis consumes events: the queue as it is. Unless it
   * declines, it passes what it does not understand to cook_record, and takes the events. */
  enum taking (*consume_records)(struct thread *thread, const struct record *records, size_t count);
  /* The same batch again, with all that later analyses noted in it. */
  bool (*consume_late)(struct thread *thread, struct batch *batch);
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

  /* Set by the core. */
  size_t thread_offset, node_offset, use_offset;
};

#define ANALYSIS(identifier, name, in_all, needs, answers) extern struct analysis name##_analysis;
#include "runtime/settings/analyses.def"
#undef ANALYSIS

/* The process's settings. */
extern struct settings settings;

static inline void *thread_state(const struct thread *thread, const struct analysis *analysis) {
  return (char *)thread + analysis->thread_offset;
}
static inline void *node_state(const struct node *node, const struct analysis *analysis) {
  return (char *)node + analysis->node_offset;
}
static inline void *use_state(const struct use *use, const struct analysis *analysis) {
  return (char *)use + analysis->use_offset;
}

/* Records for the report that something was not seen, or not exactly. The sentence must be a
 * literal; equal ones are counted together. Safe anywhere. */
void note_loss(const char *sentence, uint64_t count);

#endif
