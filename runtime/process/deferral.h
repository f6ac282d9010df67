/* A signal that finds its thread in the runtime is blocked and sent again, and the thread unblocks
 * it on its way out. */
#ifndef RUNTIME_PROCESS_DEFERRAL_H
#define RUNTIME_PROCESS_DEFERRAL_H

#include "runtime/model/thread.h"

#include <signal.h>
#include <stdbool.h>

/* True if the signal was put off, in which case the handler must return at once. */
bool signal_defer(int number, siginfo_t *info, ucontext_t *context);

/* For a signal that was not put off: replaces `info` if an earlier one is due first. */
void signal_restore_order(int number, siginfo_t *info);

/* Unblocks what was put off. Runs outside any task, once the thread has left the runtime. */
void signals_deliver_deferred(struct thread *thread);

/* To the calling thread. */
void signal_send_again(int number, const siginfo_t *info);

/* Has asynchronous cancellation put off like any other signal. Not for a signal handler. */
void defer_cancellation(void);

#endif
