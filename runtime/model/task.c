/* Hook-safe code. */
#include "runtime/model/task.h"

#include "runtime/model/forks.h"
#include "support/signal_mask.h"

#include <errno.h>

struct deferred_work deferred_work;

struct task {
  task_function *function;
  void *argument;
};

static void run_locked(void *owner, void *argument) {
  struct thread *thread = owner;
  const struct task *task = argument;
  int saved_errno = errno;
  lock_between_forks(&thread->lock);
  thread->locked_by_self = true;
  task->function(thread, task->argument);
  thread->locked_by_self = false;
  lock_release(&thread->lock);
  errno = saved_errno;
}

void thread_run(struct thread *thread, task_function *function, void *argument) {
  DEBUG_CHECK(thread == current_thread);
  if (thread->locked_by_self) {
    function(thread, argument);
    return;
  }
  bool was_busy = thread->busy;
  if (!was_busy)
    thread_enter(thread);
  struct task task = {function, argument};
  /* Once we are off the alternate stack, the kernel would start another handler at its top. */
  bool on_signal_stack = (uintptr_t)&task - thread->signal_stack < thread->signal_stack_size;
  uint64_t mask = on_signal_stack ? block_signals() : 0;
  run_isolated(thread, &task, run_locked, thread->stack + TASK_STACK_SIZE);
  if (on_signal_stack)
    set_signal_mask(mask);
  if (!was_busy)
    thread_leave(thread);
}

static void run_deferred(void *owner, void *unused) {
  struct thread *thread = owner;
  (void)unused;
  int saved_errno = errno;
  uint32_t pending = __atomic_exchange_n(&thread->busy, 0, __ATOMIC_SEQ_CST);
  if (pending & BUSY_SIGNAL_DEFERRED)
    deferred_work.deliver_signals(thread);
  if (pending & BUSY_CALLBACKS)
    deferred_work.run_callbacks(thread);
  errno = saved_errno;
}

void thread_finish_leaving(struct thread *thread) {
  run_isolated(thread, NULL, run_deferred, NULL);
}
