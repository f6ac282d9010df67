/* A forked child must inherit no half-made change, so tasks wait while another thread forks. They
 * do not wait for ever: fork takes the C library's locks, which a waiting thread may hold. */
#ifndef RUNTIME_MODEL_FORKS_H
#define RUNTIME_MODEL_FORKS_H

#include "support/lock.h"

/* Holds back new tasks. One thread at a time may call these, outside any task. */
void fork_begin(void);
void fork_end(void);

/* Takes the lock that lets a task begin, once no other thread is forking or patience has run out.
 */
void lock_between_forks(struct lock *lock);

#endif
