/* Lean code. */
#include "runtime/core/task.h"

#include "runtime/core/forks.h"
#include "runtime/core/layers.h"

#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>

struct thread unstarted_thread;
_Thread_local struct thread *current_thread __attribute__((tls_model("initial-exec"))) =
    &unstarted_thread;
bool has_avx;

struct thread *thread_current(void) {
  return current_thread == &unstarted_thread ? NULL : current_thread;
}

uint64_t set_signal_mask(uint64_t mask) {
  uint64_t previous = 0;
  long number = SYS_rt_sigprocmask;
  register size_t size __asm__("r10") = sizeof mask;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(SIG_SETMASK), "S"(&mask), "d"(&previous), "r"(size)
                   : "rcx", "r11", "memory");
  return previous;
}

struct task {
  task_function *function;
  void *argument;
};

static void run_locked(struct thread *thread, void *argument) {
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

static void run_pending(struct thread *thread, void *unused) {
  (void)unused;
  int saved_errno = errno;
  uint32_t pending = __atomic_exchange_n(&thread->busy, 0, __ATOMIC_SEQ_CST);
  if (pending & BUSY_SIGNAL_DEFERRED)
    signals_deliver_deferred(thread);
  if (pending & BUSY_CALLBACKS)
    control_run_callbacks(thread);
  errno = saved_errno;
}

void thread_finish_leaving(struct thread *thread) { run_isolated(thread, NULL, run_pending, NULL); }
