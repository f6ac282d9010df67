/* A real-time signal that is sent again goes to the back of its queue. So we keep the original,
 * mark the copy, and until that comes round give each arrival the details of the one before. */
#include "runtime/process/deferral.h"

#include "arch/x86_64/system_call.h"
#include "runtime/process/process.h"
#include "runtime/process/signals.h"

#include <errno.h>
#include <pthread.h>

/* A field that the kernel carries, and that no real-time signal uses. */
#define IS_COPY(info) ((info)->si_stime)

void signal_send_again(int number, const siginfo_t *info) {
  long pid = system_call(SYS_getpid), tid = system_call(SYS_gettid);
  if (system_call(SYS_rt_tgsigqueueinfo, pid, tid, number, info) < 0)
    system_call(SYS_tgkill, pid, tid, number);
}

bool signal_defer(int number, siginfo_t *info, ucontext_t *context) {
  struct thread *thread = thread_current();
  if (!thread || !thread->busy || !thread->process)
    return false;
  struct thread_process *process = thread->process;
  block_signals();
  process->deferred_signals |= signal_bit(number);
  thread->busy |= BUSY_SIGNAL_DEFERRED;
  *(uint64_t *)&context->uc_sigmask |= signal_bit(number); /* sigaddset refuses SIGCANCEL */
  if (number >= SIGRTMIN && !process->overtaken.si_signo) {
    process->overtaken = *info;
    IS_COPY(info) = true;
  }
  signal_send_again(number, info);
  return true;
}

void signal_restore_order(int number, siginfo_t *info) {
  const struct thread *thread = thread_current();
  struct thread_process *process = thread ? thread->process : NULL;
  if (!process || process->overtaken.si_signo != number)
    return;
  siginfo_t due = process->overtaken;
  process->overtaken = IS_COPY(info) ? (siginfo_t){0} : *info;
  *info = due;
}

void signals_deliver_deferred(struct thread *thread) {
  struct thread_process *process = thread->process;
  uint64_t deferred = atomic_exchange(&process->deferred_signals, 0);
  system_call(SYS_rt_sigprocmask, SIG_UNBLOCK, &deferred, NULL, sizeof deferred);
}

static void *cancel_self(void *unused) {
  pthread_cancel(pthread_self());
  return unused;
}

/* The C library installs its handler during the first cancellation, so we provoke one. */
static void adopt_cancellation(void) {
  enum { SIGCANCEL = __SIGRTMIN };
  int saved_errno = errno;
  uint64_t mask = block_signals();
  pthread_t thread;
  bool has_started = pthread_create(&thread, NULL, cancel_self, NULL) == 0;
  set_signal_mask(mask);
  if (has_started) {
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    pthread_join(thread, NULL);
    pthread_setcancelstate(state, NULL);
    signals_adopt(SIGCANCEL, NULL);
  }
  errno = saved_errno;
}

void defer_cancellation(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (process_is_ours())
    pthread_once(&once, adopt_cancellation);
}
