/* A thread's state, and the two ways in which runtime code runs.
 *
 * Lean code is what a hook runs first. It is on the program's stack with the program's vector
 * registers live, so it is compiled for general registers only and calls no library. It only ever
 * touches its own thread. For anything more it calls thread_run, whose task is ordinary C. */
#ifndef RUNTIME_CORE_THREAD_H
#define RUNTIME_CORE_THREAD_H

#include "runtime/core/context.h"
#include "runtime/core/queue.h"
#include "support/lock.h"

/* For a lean function in a file that is not. */
#define LEAN __attribute__((target("general-regs-only")))

enum mode {
  MODE_OFF,  /* nothing is simulated or counted */
  MODE_WARM, /* simulated, not counted */
  MODE_ON,
};

struct thread {
  struct mprof_thread shared;

  /* Nonzero while this thread is in the runtime. A signal handler that finds it so may add
   * BUSY_SIGNAL_DEFERRED, to have signals_deliver_deferred called on the way out. */
  volatile uint32_t busy;
  enum mode mode;   /* what holds now */
  enum mode wanted; /* what control asked for; MEMPROF_TOGGLE may lower it */
  bool toggled;     /* within a function of MEMPROF_TOGGLE */
  struct queue queue;
  struct vector quiet_gates, quiet_trips;
  union {
    bool is_open[MPROF_WINDOW_COUNT];
    uint64_t open_words[MPROF_WINDOW_COUNT / sizeof(uint64_t)];
  } windows;

  uint64_t deadline;          /* the clock at which control_deadline is due */
  atomic_bool interrupted;    /* it is due now */
  bool stepping;              /* it is so near that every block traps */
  bool is_reset_pending;      /* another thread asked for it, so the frames' counts are void */
  uint64_t interrupted_loops; /* bare ones, by signal handlers that have not returned */
  struct vector exiting;      /* frames of watched functions that are about to return */

  struct lock lock; /* held during a task, and by whoever reads this thread from another */
  bool locked_by_self;
  char *stack;
  struct arena arena; /* for anything that lasts as long as the tree */

  uint32_t number;    /* from 0, in order of first running */
  uint32_t lifetimes; /* how many threads have used this state */
  uint32_t first_number;
  bool ended;
  bool is_parents; /* left behind by a fork, though shadow memory may still point at it */
  int exit_rounds;
  int tid;
  struct thread *next;

  struct frame *root, *last_frame;
  struct mprof_slot root_slot;
  struct map shared_frames; /* those without a context of their own, and regions */
  struct node *nodes;       /* newest first */
  struct use *uses;         /* newest first */
  struct cook *cook;
  size_t frame_bytes;
  void *control; /* control's own */
  void *process; /* the signal layer's own, which also sets these two */
  uintptr_t signal_stack;
  size_t signal_stack_size;
  /* The analyses' own state follows. */
};

enum { BUSY = 1, BUSY_SIGNAL_DEFERRED = 2, BUSY_CALLBACKS = 4 };

void threads_start(void);

/* NULL if the calling thread has run no instrumented code. */
struct thread *thread_current(void);
/* Likewise, but starts it if it can. */
struct thread *thread_require(void);
/* Likewise, even if that has failed before. */
struct thread *thread_retry(void);

/* Every thread's state, oldest first; the list only grows. */
struct thread *threads_first(void);
/* Whether a second thread has started, so that state shared between threads needs locks. It
 * turns true only while no task is running. */
extern bool threads_are_many;

/* Runs a task on the runtime's stack, with the thread locked and busy, and with the program's
 * vector registers, floating-point state and errno saved. The thread is the calling one. It may be
 * called from lean code, from a task, or from plain C such as an interposer. */
typedef void task_function(struct thread *thread, void *argument);
void thread_run(struct thread *thread, task_function *task, void *argument);

/* For a task: locks every other thread and brings all analyses up to date with all of them. */
void threads_stop(struct thread *self);
void threads_resume(struct thread *self);

/* After fork_begin: returns when the tasks that had begun have ended. */
void threads_await_tasks(void);
/* In a forked child: whether it has inherited a half-made change. */
bool threads_were_in_tasks(void);
/* In such a child: no more code is profiled. */
void threads_abandon(void);

/* The rest is for tasks of the thread itself. */

/* Hands the analyses everything that is queued. */
void thread_flush(struct thread *thread);
void thread_set_mode(struct thread *thread, enum mode mode);
/* Instructions run in any mode, before the current block. */
uint64_t thread_instructions(const struct thread *thread);
/* Has control_deadline called before the first block that starts at or after this many
 * instructions; UINT64_MAX for never. */
void thread_set_deadline(struct thread *thread, uint64_t instructions);
/* Has control_deadline called soon. Safe from any thread, and from a signal handler. */
void thread_interrupt(struct thread *thread);

/* Forgets the counts of one thread, or of all between threads_stop and threads_resume. */
void thread_reset(struct thread *thread);
void threads_reset(void);
/* In a forked child: drops the other threads and all counts. */
void threads_forked(struct thread *self);

/* For our API: the caller goes on within a named region, or after it. False if that cannot be. */
bool thread_begin_region(struct thread *thread, const char *name);
bool thread_end_region(struct thread *thread);

/* For library calls. A range is counted here, and may be empty. */
void thread_access_range(struct thread *thread, struct frame *frame, uint32_t site,
                         uint64_t address, uint64_t size);
void thread_lifetime(struct thread *thread, struct use *use, int event_kind, uint64_t address,
                     uint64_t extent);

#endif
