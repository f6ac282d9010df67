/* Time for timeout alarms, in nanoseconds. */
#ifndef RUNTIME_CONTROL_CLOCK_H
#define RUNTIME_CONTROL_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

/* Starts the thread that watches the clock; a forked child needs its own. False if it cannot. */
bool clock_start(void);

/* From this time on clock_is_due holds, and every thread is interrupted once. The first keeps an
 * earlier time, and the second replaces it. Callers take turns. */
void clock_wake_at(uint64_t time);
void clock_wake_only_at(uint64_t time);
bool clock_is_due(void);

#endif
