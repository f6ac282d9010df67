/* Stands between the kernel and the program's signal handlers, unseen by the program. */
#ifndef RUNTIME_PROCESS_SIGNALS_H
#define RUNTIME_PROCESS_SIGNALS_H

#include <signal.h>
#include <stdint.h>

void signals_start(void);
void signals_forked(void);

/* Called once the C library has changed or read a signal's action for the program. Turns `old`, if
 * it is given, into what the program had set, and takes over the new action. */
void signals_adopt(int number, struct sigaction *old);

/* Masks as the kernel has them. */
static inline uint64_t signal_bit(int number) { return UINT64_C(1) << (number - 1); }
/* Blocks every signal, and returns the mask to restore. */
uint64_t signals_block(void);
void signals_restore(uint64_t mask);

#endif
