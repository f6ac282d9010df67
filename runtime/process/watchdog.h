/* Sees to it that a fatal signal kills, even if the profile cannot be written. All of this is safe
 * in a signal handler. */
#ifndef RUNTIME_PROCESS_WATCHDOG_H
#define RUNTIME_PROCESS_WATCHDOG_H

#include <stdbool.h>

/* The longest that the end of a run waits for the other threads to leave the runtime. */
enum { ENDING_PATIENCE_SECONDS = 5 };

/* The process is to die of this signal. Only the first call counts. */
void watchdog_start(int number);
/* Time spent on a profile does not count, since that work waits for no one. */
void watchdog_pause(void);
void watchdog_resume(void);
bool watchdog_is_paused(void);
void watchdog_forked(void);

#endif
