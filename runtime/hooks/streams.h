/* What signals and the profile need to know of loops that run without probes. */
#ifndef RUNTIME_HOOKS_STREAMS_H
#define RUNTIME_HOOKS_STREAMS_H

#include "runtime/model/thread.h"

/* For a signal handler. If a fault at this address has stopped such a loop, which says how far it
 * came, counts the iterations so far and returns true. Should it go on, its hook counts the rest.
 */
bool streams_catch_up(struct thread *thread, uintptr_t address, uintptr_t stack_pointer);

/* How many entries have begun and not been counted. */
static inline uint64_t streams_unfinished(const struct thread *thread) {
  return thread->interrupted_loops + (thread->shared.unprobed_loop != NULL);
}

#endif
