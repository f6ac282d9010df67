/* Stands between the kernel and the program's signal handlers, unseen by the program. */
#ifndef RUNTIME_PROCESS_SIGNALS_H
#define RUNTIME_PROCESS_SIGNALS_H

#include "support/signal_mask.h"

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

void signals_start(void);
void signals_forked(void);

/* Called once the C library has changed or read a signal's action for the program. Turns `old`, if
 * it is given, into what the program had set, and takes over the new action. */
void signals_adopt(int number, struct sigaction *old);

/* Whether the signal's action is the default one, and that kills. */
bool signal_is_fatal(int number);

/* Has `handler` called for this signal, in place of its default action and before any handler of
 * the program. It runs in a signal handler, but never while its thread is in the runtime, so it
 * may use thread_require and thread_run. False if the signal cannot be caught. May be called before
 * process_start. */
bool signals_claim(int number, void (*handler)(int number));

#endif
