/* What the program may ask about its own working set. */
#ifndef RUNTIME_ANALYSES_WORKINGSET_WORKINGSET_H
#define RUNTIME_ANALYSES_WORKINGSET_WORKINGSET_H

#include <stdint.h>

struct thread;

/* Bytes in the distinct units that the thread has touched since it began or was reset. For a task
 * of the thread, after thread_flush, when the analysis is on. */
void workingset_so_far(struct thread *thread, uint64_t *read, uint64_t *written, uint64_t *either);

#endif
