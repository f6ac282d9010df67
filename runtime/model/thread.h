/* A thread's state, and the list of all threads. */
#ifndef RUNTIME_MODEL_THREAD_H
#define RUNTIME_MODEL_THREAD_H

#include "runtime/model/context.h"
#include "runtime/model/queue.h"
#include "runtime/model/segments.h"
#include "support/lock.h"

enum mode {
  MODE_OFF,  /* nothing is simulated or counted */
  MODE_WARM, /* simulated, not counted */
  MODE_ON,
};

/* Which accesses the explain analysis needs to see. */
struct watch {
  uint64_t period;   /* of the sample of lines: see simulator/line_sample.h */
  bool every_access; /* for now, whatever its line */
  uint64_t until;    /* the clock at which explain wants to decide again */
};

/* For the call that a thread is timing. */
struct call_timer {
  const struct mprof_timing *timing; /* NULL if there is none */
  uint64_t clock;                    /* the thread's, as the call began */
  uint64_t started, overhead;        /* in cycles */
  uint64_t processor_time;           /* in nanoseconds; 0 if it was not asked for */
};

/* The hooks for a thread that is on, while no analysis wants every access. Each takes what its
 * probe passed, but for the clock. */
typedef void quick_hook(struct thread *thread, void *cells, uint64_t word, uint64_t address);
struct quick_path {
  quick_hook *access[2], *site, *frame, *stack; /* the first are for loads and for stores */
  struct caches *caches;
  struct marks *marks;
  struct shadow_hints *plain_hints;
  bool takes_ranges; /* the first two are in use, and lines have their usual size */
};

/* How explain's watched lines have been used, among those of one class. */
struct line_use {
  uint64_t units;      /* of the newest line, since it became that */
  uint64_t idle_traps; /* which found no more of those */
  uint64_t hottest;    /* the start of that line, plus its lead over any other */
};

/* What is known of each class of addresses: see dispatch/classes.h. */
struct classes {
  uint64_t mask; /* an address & this is the same throughout its class */
  union {
    bool is_open[MPROF_WINDOW_COUNT]; /* so that its windows can be found, to be closed */
    uint64_t open_words[MPROF_WINDOW_COUNT / sizeof(uint64_t)];
  };
  uint64_t newest[MPROF_WINDOW_COUNT], second[MPROF_WINDOW_COUNT];
  struct line_use uses[MPROF_WINDOW_COUNT];
};

struct thread {
  struct mprof_thread shared;

  /* Nonzero while this thread is in the runtime. A signal handler that finds it so may add
   * BUSY_SIGNAL_DEFERRED, to have the signal delivered on the way out. */
  volatile uint32_t busy;
  enum mode mode;   /* what holds now */
  enum mode wanted; /* what control asked for; MEMPROF_TOGGLE may lower it */
  bool toggled;     /* within a function of MEMPROF_TOGGLE */
  struct queue queue;
  struct quick_path quick;
  struct watch watch;
  struct visit_queue *visits; /* NULL unless the hooks gather the sample */
  struct classes classes;
  struct vector quiet_gates, quiet_trips;

  uint64_t deadline;          /* the clock at which control wants to be called */
  atomic_bool interrupted;    /* control wants to be called now */
  bool stepping;              /* the deadline is so near that every block traps */
  bool is_reset_pending;      /* another thread asked for it, so the frames' counts are void */
  uint64_t interrupted_loops; /* unprobed loops, stopped by handlers that have not returned */
  struct vector exiting;      /* frames of watched functions that are about to return */

  struct lock lock; /* held during a task, and by whoever reads this thread from another */
  bool locked_by_self;
  char *stack;
  struct arena arena; /* for anything that lasts as long as the tree */

  uint32_t number;    /* from 0, in order of first running */
  uint32_t lifetimes; /* how many threads have used this state */
  uint32_t first_number;
  uint32_t index; /* of this state among all, from 0 */
  bool ended;
  bool is_parents; /* left behind by a fork, though shadow memory may still point at it */
  int exit_rounds;
  int tid;
  struct thread *_Atomic next;

  struct frame *root, *last_frame;
  struct mprof_slot root_slot;
  struct map shared_frames; /* those without a context of their own, and regions */
  struct node *nodes;       /* newest first */
  struct frame_site *sites; /* newest first */
  struct sampled_nest *nests;
  struct map nest_index;
  struct decoder *decoder;
  size_t frame_bytes;
  struct segments segments;
  void *control; /* control's own */
  void *process; /* the signal layer's own, which also sets these two */
  uintptr_t signal_stack;
  size_t signal_stack_size;
  struct call_timer call_timer;
  bool in_allocator; /* an interposed one, whose own allocations are not the program's */
  /* The analyses' own state follows. */
};

enum { BUSY = 1, BUSY_SIGNAL_DEFERRED = 2, BUSY_CALLBACKS = 4 };

/* The only word of static TLS that instrumented code needs. Until its thread has started it points
 * at `unstarted_thread`, which is always busy and whose slot matches no function. */
extern _Thread_local struct thread *current_thread __attribute__((tls_model("initial-exec")));
extern struct thread unstarted_thread;

/* NULL if the calling thread has run no instrumented code. */
static inline struct thread *thread_current(void) {
  return current_thread == &unstarted_thread ? NULL : current_thread;
}

/* Whether someone has the thread to themselves: a task of its own, or whoever has stopped it. */
static inline bool thread_is_locked(const struct thread *thread) {
  return lock_is_held(&thread->lock);
}

/* Every thread's state, oldest first. Anyone may walk the list; one at a time may change it. */
struct thread *threads_first(void);
void threads_append(struct thread *thread);
void threads_keep_only(struct thread *thread);

/* Whether a second thread has started, so that state shared between threads needs locks. It
 * turns true only while no task is running. */
extern bool threads_are_many;

#endif
