/* Hands explain the visits and requests that the hooks have queued. These are for tasks. */
#ifndef RUNTIME_DISPATCH_SAMPLING_H
#define RUNTIME_DISPATCH_SAMPLING_H

#include "runtime/model/thread.h"

/* Once the analyses have started the thread. Does nothing unless explain is on the fast path. */
void sampling_start_thread(struct thread *thread);

/* For a locked thread that has a queue of visits: simulates its requests and explains them. */
void sampling_flush(struct thread *thread);

/* The calling thread's clock has reached watch.until. */
void sampling_tick(struct thread *thread);

#endif
