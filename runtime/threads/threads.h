/* The life of a thread's state. It is made when the thread first enters an instrumented function.
 * It outlives the thread and is never freed, though a later thread may take it over. */
#ifndef RUNTIME_THREADS_THREADS_H
#define RUNTIME_THREADS_THREADS_H

#include "runtime/model/task.h"

void threads_start(void);

/* The calling thread, which is started if need be; NULL if that fails. Hook-safe. */
struct thread *thread_require(void);
/* Likewise, even if it has failed before. */
struct thread *thread_retry(void);

/* For a task: locks every other thread and brings all analyses up to date with all of them. */
void threads_stop(struct thread *self);
/* Likewise, but false, with none of them stopped, if one keeps it waiting this long. */
bool threads_stop_within(struct thread *self, unsigned seconds);
void threads_resume(struct thread *self);
/* Between those two: forgets every count. */
void threads_reset(void);

/* After fork_begin: returns when the tasks that had begun have ended. */
void threads_await_tasks(void);
/* In a forked child: whether it has inherited a half-made change. */
bool threads_were_in_tasks(void);
/* In such a child: no more code is profiled. */
void threads_abandon(void);
/* In a task of any other child: drops the other threads and all counts. */
void threads_forked(struct thread *self);

#endif
