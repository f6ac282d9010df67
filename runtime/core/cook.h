/* Turns a thread's queue of raw records into batches of events, and hands them to the analyses. */
#ifndef RUNTIME_CORE_COOK_H
#define RUNTIME_CORE_COOK_H

#include "runtime/core/event.h"
#include "runtime/core/thread.h"

struct cook {
  struct thread *thread;
  size_t count;
  uint32_t audience;
  uint64_t clock, cycles;    /* as of the latest block */
  struct vector activations; /* the tracker's */
  struct activation *top;
  struct event events[BATCH_SIZE];
};

/* False without memory. */
bool cook_start(struct thread *thread);
/* Flushes the thread, and then leaves every loop and function that it is in. */
void cook_unwind(struct thread *thread, bool is_partial);

/* The rest of a loop whose first header has been recorded. */
void cook_streams(struct thread *thread, struct frame *frame, const struct mprof_block *block,
                  const struct mprof_streams *streams, uint64_t clock);

/* Adds the events of one record. */
void cook_record(struct cook *cook, const struct record *record);
void cook_serve(struct cook *cook);

/* Field by field: a copy of the whole would wait for the narrow stores that made it. */
static inline void cook_add(struct cook *cook, struct event event) {
  size_t count = cook->count;
  struct event *added = &cook->events[count];
  added->kind = event.kind;
  added->flags = event.flags;
  added->size = event.size;
  added->object = 0;
  added->use = event.use;
  added->address = event.address;
  added->clock = event.clock;
  cook->count = ++count;
  if (__builtin_expect(count == BATCH_SIZE, 0))
    cook_serve(cook);
}

#endif
