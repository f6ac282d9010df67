/* What the program may ask about its own working set. */
#ifndef RUNTIME_WORKINGSET_WORKINGSET_H
#define RUNTIME_WORKINGSET_WORKINGSET_H

#include <stdbool.h>
#include <stdint.h>

struct thread;

/* Bytes in the distinct units that were read, written, and either. */
struct working_set {
  uint64_t read, written, either;
};

/* For a task of the thread, after thread_flush. Gives what the thread has touched in its innermost
 * open region or, outside any, since it began or was reset. False if that is not being measured. */
bool workingset_so_far(struct thread *thread, struct working_set *result);

#endif
