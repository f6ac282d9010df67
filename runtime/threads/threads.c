#include "runtime/threads/threads.h"

#include "arch/x86_64/system_call.h"
#include "runtime/dispatch/analyses.h"
#include "runtime/dispatch/classes.h"
#include "runtime/dispatch/decoder.h"
#include "runtime/dispatch/sampling.h"
#include "runtime/model/forks.h"
#include "runtime/model/frames.h"
#include "runtime/model/losses.h"
#include "runtime/threads/mode.h"
#include "runtime/threads/observers.h"
#include "support/clock.h"
#include "support/signal_mask.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>

/* Beyond this many states, a new thread takes over that of one that has ended. */
enum { KEPT_THREADS = 64 };

struct thread_observers thread_observers;

/* Held to start a thread or to stop them all; taken before any thread's own lock. */
static struct lock world_lock;
static uint32_t next_number, state_count;
static pthread_key_t exit_key;
static bool is_ready, is_starting;
static char starting_stack[TASK_STACK_SIZE];
/* Set while the thread starts, and for good if it cannot. */
static _Thread_local bool is_unprofiled __attribute__((tls_model("initial-exec")));

static void end_task(struct thread *thread, void *unused) {
  (void)unused;
  thread->ended = true;
  mode_finish_exits(thread, NULL);
  decoder_unwind(thread, false);
  /* TLS destructors run in rounds, and the program's own may come after ours in each. */
  if (++thread->exit_rounds < PTHREAD_DESTRUCTOR_ITERATIONS) {
    pthread_setspecific(exit_key, thread);
    return;
  }
  thread_observers.ended(thread);
}

static void on_thread_exit(void *state) {
  struct thread *thread = state;
  if (thread->locked_by_self) /* it was cancelled in the middle of a task */
    lock_release(&thread->lock);
  thread->locked_by_self = false;
  thread->busy = 0;
  thread_run(thread, end_task, NULL);
}

void threads_start(void) {
  static struct mprof_slot empty_slot = {.edge = &no_edge.shared};
  unstarted_thread.shared.slot = &empty_slot;
  unstarted_thread.busy = BUSY;
  pthread_key_create(&exit_key, on_thread_exit);
  is_ready = true;
}

/* Code can run after the last destructor, so only the kernel knows when a state is free. */
static bool is_dead(const struct thread *thread) {
  return thread->ended &&
         system_call(SYS_tgkill, system_call(SYS_getpid), thread->tid, 0) == -ESRCH;
}

static struct thread *take_over_state(void) {
  for (struct thread *thread = threads_first(); thread; thread = thread->next) {
    if (thread->first_number == 0 || !is_dead(thread))
      continue;
    lock_acquire(&thread->lock);
    thread->locked_by_self = true;
    current_thread = thread;
    thread_enter(thread);
    classes_close(thread, UINT64_MAX);
    decoder_unwind(thread, false);
    if (thread->is_reset_pending)
      thread_reset(thread);
    analyses_end_thread(thread);
    return thread;
  }
  return NULL;
}

static struct thread *make_state(void) {
  char *windows = pages_allocate(WINDOWS_SIZE + state_layout.thread_size);
  if (!windows)
    return NULL;
  struct thread *thread = (struct thread *)(windows + WINDOWS_SIZE);
  thread->shared.window_selector = UINT64_MAX;
  thread->stack = pages_allocate(TASK_STACK_SIZE);
  if (!thread->stack || !frames_start(thread) || !decoder_start(thread)) {
    arena_release(&thread->arena);
    pages_release(thread->stack, TASK_STACK_SIZE);
    pages_release(windows, WINDOWS_SIZE + state_layout.thread_size);
    return NULL;
  }
  thread->first_number = next_number;
  lock_acquire(&thread->lock);
  thread->locked_by_self = true;
  current_thread = thread;
  thread_enter(thread);
  threads_append(thread);
  thread->index = state_count++;
  return thread;
}

static void start_task(void *unused, void *argument) {
  (void)unused, (void)argument;
  int saved_errno = errno;
  if (threads_first() && !threads_are_many) {
    lock_acquire(&threads_first()->lock);
    threads_are_many = true;
    lock_release(&threads_first()->lock);
  }
  struct thread *thread = state_count >= KEPT_THREADS ? take_over_state() : NULL;
  if (!thread)
    thread = make_state();
  if (thread) {
    thread->number = next_number++;
    thread->lifetimes++;
    thread->tid = (int)system_call(SYS_gettid);
    thread->ended = thread->in_allocator = false;
    thread->exit_rounds = 0;
    thread->shared.slot = &thread->root_slot;
    thread->shared.clock = 0;
    thread_observers.switched(thread);
    pthread_setspecific(exit_key, thread);
    thread_observers.starting(thread);
    segments_start_thread(&thread->segments);
    analyses_start_thread(thread);
    sampling_start_thread(thread);
    mode_start_thread(thread);
    thread->locked_by_self = false;
    lock_release(&thread->lock);
  } else {
    note_loss("threads were not profiled, for lack of memory; raise MEMPROF_MEMORY_LIMIT", 1);
  }
  errno = saved_errno;
}

HOOK_SAFE struct thread *thread_require(void) {
  if (thread_current() || is_unprofiled || !is_ready)
    return thread_current();
  is_unprofiled = true;
  uint64_t mask = block_signals();
  lock_between_forks(&world_lock);
  is_starting = true;
  run_isolated(NULL, NULL, start_task, starting_stack + sizeof starting_stack);
  is_starting = false;
  lock_release(&world_lock);
  set_signal_mask(mask);
  struct thread *thread = thread_current();
  is_unprofiled = !thread;
  if (thread)
    thread_leave(thread);
  return thread;
}

struct thread *thread_retry(void) {
  is_unprofiled = false;
  return thread_require();
}

enum { NO_LIMIT = 0 };

static bool acquire_within(struct lock *lock, unsigned seconds) {
  if (seconds == NO_LIMIT) {
    lock_acquire(lock);
    return true;
  }
  /* A busy thread may let go of its lock only for moments. */
  enum { TRIES_BEFORE_SLEEP = 1000 };
  uint64_t deadline = nanoseconds_of(CLOCK_MONOTONIC) + seconds * SECOND;
  while (nanoseconds_of(CLOCK_MONOTONIC) < deadline) {
    for (int tries = 0; tries < TRIES_BEFORE_SLEEP; tries++, cpu_pause())
      if (lock_try(lock))
        return true;
    system_call(SYS_nanosleep, &(struct timespec){.tv_nsec = MILLISECOND}, NULL);
  }
  return false;
}

bool threads_stop_within(struct thread *self, unsigned seconds) {
  DEBUG_CHECK(is_in_task());
  mode_finish_exits(self, NULL);
  /* Whoever holds the world may be waiting for this thread. */
  lock_release(&self->lock);
  if (!acquire_within(&world_lock, seconds))
    return false;
  for (struct thread *thread = threads_first(); thread; thread = thread->next) {
    if (acquire_within(&thread->lock, seconds))
      continue;
    for (struct thread *stopped = threads_first(); stopped != thread; stopped = stopped->next)
      lock_release(&stopped->lock);
    lock_release(&world_lock);
    return false;
  }
  for (struct thread *thread = threads_first(); thread; thread = thread->next)
    thread_flush(thread);
  return true;
}

void threads_stop(struct thread *self) { threads_stop_within(self, NO_LIMIT); }

void threads_resume(struct thread *self) {
  for (struct thread *thread = threads_first(); thread; thread = thread->next)
    if (thread != self)
      lock_release(&thread->lock);
  lock_release(&world_lock);
}

void threads_reset(void) {
  for (struct thread *thread = threads_first(); thread; thread = thread->next)
    thread_reset(thread);
  analyses_reset();
}

static bool is_running_task(struct thread *thread) {
  lock_acquire(&thread->lock);
  bool is_in = thread->locked_by_self; /* if so, it is waiting in threads_stop */
  lock_release(&thread->lock);
  return is_in;
}

void threads_await_tasks(void) {
  lock_acquire(&world_lock);
  lock_release(&world_lock);
  for (struct thread *thread = threads_first(); thread; thread = thread->next)
    while (is_running_task(thread))
      lock_yield();
}

bool threads_were_in_tasks(void) {
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    if (thread->locked_by_self)
      return true;
  return is_starting;
}

void threads_abandon(void) {
  is_ready = false;
  current_thread = &unstarted_thread;
  pthread_setspecific(exit_key, NULL);
}

void threads_forked(struct thread *self) {
  lock_release(&world_lock);
  for (struct thread *thread = threads_first(); thread; thread = thread->next)
    thread->is_parents = thread != self;
  threads_keep_only(self);
  self->number = self->first_number = self->index = 0;
  self->lifetimes = next_number = state_count = 1;
  self->tid = (int)system_call(SYS_gettid);
  thread_flush(self);
  analyses_forked();
  threads_reset();
  losses_reset();
  thread_observers.forked(self);
}
