/* The life of a thread's state. It is made when the thread first enters an instrumented function.
 * It outlives the thread, and is never freed, but beyond KEPT_THREADS it passes to a later one. */
#include "runtime/core/thread.h"

#include "runtime/core/analyses.h"
#include "runtime/core/cook.h"
#include "runtime/core/forks.h"
#include "runtime/core/frames.h"
#include "runtime/core/hooks.h"
#include "runtime/core/layers.h"
#include "runtime/core/losses.h"
#include "runtime/core/mode.h"
#include "runtime/core/task.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { KEPT_THREADS = 64 };

bool threads_are_many;

/* Held to start a thread or to stop them all; taken before any thread's own lock. */
static struct lock world_lock;
static struct thread *_Atomic first_thread;
static uint32_t next_number, state_count;
static pthread_key_t exit_key;
static bool is_ready, is_starting;
static char starting_stack[TASK_STACK_SIZE];
/* Set while the thread starts, and for good if it cannot. */
static _Thread_local bool is_unprofiled __attribute__((tls_model("initial-exec")));

struct thread *threads_first(void) {
  return first_thread;
}

/* TLS destructors run in rounds, and the program's own may come after ours in each. */
static void end_task(struct thread *thread, void *unused) {
  (void)unused;
  thread->ended = true;
  mode_finish_exits(thread, NULL);
  cook_unwind(thread, false);
  if (++thread->exit_rounds < PTHREAD_DESTRUCTOR_ITERATIONS) {
    pthread_setspecific(exit_key, thread);
    return;
  }
  control_end_thread(thread);
  process_end_thread(thread);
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
  return thread->ended && syscall(SYS_tgkill, syscall(SYS_getpid), thread->tid, 0) != 0 &&
         errno == ESRCH;
}

static struct thread *take_over_state(void) {
  for (struct thread *thread = first_thread; thread; thread = thread->next) {
    if (thread->first_number == 0 || !is_dead(thread))
      continue;
    lock_acquire(&thread->lock);
    thread->locked_by_self = true;
    current_thread = thread;
    thread_enter(thread);
    cook_unwind(thread, false);
    analyses_end_thread(thread);
    return thread;
  }
  return NULL;
}

static struct thread *make_state(void) {
  struct thread *thread = pages_allocate(analyses.thread_size);
  if (!thread)
    return NULL;
  thread->stack = pages_allocate(TASK_STACK_SIZE);
  if (!thread->stack || !frames_start(thread) || !cook_start(thread)) {
    arena_release(&thread->arena);
    pages_release(thread->stack, TASK_STACK_SIZE);
    pages_release(thread, analyses.thread_size);
    return NULL;
  }
  thread->first_number = next_number;
  lock_acquire(&thread->lock);
  thread->locked_by_self = true;
  current_thread = thread;
  thread_enter(thread);
  struct thread *last = first_thread;
  while (last && last->next)
    last = last->next;
  if (last)
    last->next = thread;
  else
    first_thread = thread;
  state_count++;
  return thread;
}

static void start_task(struct thread *unused, void *argument) {
  (void)unused, (void)argument;
  int saved_errno = errno;
  if (first_thread && !threads_are_many) {
    lock_acquire(&first_thread->lock);
    threads_are_many = true;
    lock_release(&first_thread->lock);
  }
  struct thread *thread = state_count >= KEPT_THREADS ? take_over_state() : NULL;
  if (!thread)
    thread = make_state();
  if (thread) {
    thread->number = next_number++;
    thread->lifetimes++;
    thread->tid = (int)syscall(SYS_gettid);
    thread->ended = false;
    thread->exit_rounds = 0;
    thread->shared.slot = &thread->root_slot;
    thread->shared.clock = 0;
    hooks_install(thread);
    pthread_setspecific(exit_key, thread);
    process_start_thread(thread);
    analyses_start_thread(thread);
    mode_start_thread(thread);
    thread->locked_by_self = false;
    lock_release(&thread->lock);
  } else {
    note_loss("threads were not profiled, for lack of memory; raise MEMPROF_MEMORY_LIMIT", 1);
  }
  errno = saved_errno;
}

LEAN struct thread *thread_require(void) {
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

void threads_stop(struct thread *self) {
  mode_finish_exits(self, NULL);
  /* Whoever holds the world may be waiting for this thread. */
  lock_release(&self->lock);
  lock_acquire(&world_lock);
  for (struct thread *thread = first_thread; thread; thread = thread->next)
    lock_acquire(&thread->lock);
  for (struct thread *thread = first_thread; thread; thread = thread->next)
    thread_flush(thread);
}

void threads_resume(struct thread *self) {
  for (struct thread *thread = first_thread; thread; thread = thread->next)
    if (thread != self)
      lock_release(&thread->lock);
  lock_release(&world_lock);
}

void threads_reset(void) {
  for (struct thread *thread = first_thread; thread; thread = thread->next)
    thread_reset(thread);
  analyses_reset();
}

static bool is_in_task(struct thread *thread) {
  lock_acquire(&thread->lock);
  bool is_in = thread->locked_by_self; /* if so, it is waiting in threads_stop */
  lock_release(&thread->lock);
  return is_in;
}

void threads_await_tasks(void) {
  lock_acquire(&world_lock);
  lock_release(&world_lock);
  for (struct thread *thread = first_thread; thread; thread = thread->next)
    while (is_in_task(thread))
      lock_yield();
}

bool threads_were_in_tasks(void) {
  for (const struct thread *thread = first_thread; thread; thread = thread->next)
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
  for (struct thread *thread = first_thread; thread; thread = thread->next)
    thread->is_parents = thread != self;
  first_thread = self;
  self->next = NULL;
  self->number = self->first_number = 0;
  self->lifetimes = next_number = state_count = 1;
  self->tid = (int)syscall(SYS_gettid);
  thread_flush(self);
  analyses_forked();
  threads_reset();
  losses_reset();
  control_forked(self);
}
