/* The stacks that a thread runs on besides its own: the alternate one for signals, and fibers'. */
#ifndef RUNTIME_PROCESS_STACKS_H
#define RUNTIME_PROCESS_STACKS_H

#include "runtime/core/thread.h"

#include <signal.h>

void stacks_start_thread(struct thread *thread);
void stacks_end_thread(struct thread *thread);

/* Called once sigaltstack has succeeded for the program. Hides our stack from `old`, if it is
 * given, and puts ours back if the program now has none. */
void stacks_adopt(stack_t *old);

void fiber_start_switch(void **saved, const void *bottom, size_t size);
void fiber_finish_switch(const void **old_bottom, size_t *old_size);

#endif
