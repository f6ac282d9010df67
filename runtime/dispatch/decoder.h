/* Turns a thread's queue of raw records into batches of events, and hands them to the analyses. */
#ifndef RUNTIME_DISPATCH_DECODER_H
#define RUNTIME_DISPATCH_DECODER_H

#include "runtime/events/event.h"
#include "runtime/model/thread.h"

struct decoder {
  struct thread *thread;
  size_t count;
  uint32_t audience;
  uint64_t clock, cycles;    /* as of the latest block */
  struct vector activations; /* the tracker's */
  struct activation *top;
  struct event events[BATCH_SIZE];
  size_t side_access_count;
  struct side_access side_accesses[MOST_SIDE_ACCESSES];
};

/* False without memory. */
bool decoder_start(struct thread *thread);
/* For a locked thread: hands the analyses everything that is queued. */
void thread_flush(struct thread *thread);
/* Flushes the thread, and then leaves every loop and function that it is in. */
void decoder_unwind(struct thread *thread, bool is_partial);

/* The rest of a loop whose first header has been recorded. */
void decode_streams(struct thread *thread, struct frame *frame, const struct mprof_block *block,
                    const struct mprof_streams *streams, uint64_t clock);

/* Hands the analyses the events so far. */
void decoder_deliver(struct decoder *decoder);

/* Field by field: a copy of the whole would wait for the small stores that made it. */
static inline void decoder_add(struct decoder *decoder, struct event event) {
  size_t count = decoder->count;
  struct event *added = &decoder->events[count];
  added->kind = event.kind;
  added->missed_levels = event.missed_levels;
  added->size = event.size;
  added->object = 0;
  added->site = event.site;
  added->address = event.address;
  added->clock = event.clock;
  decoder->count = ++count;
  if (__builtin_expect(count == BATCH_SIZE, 0))
    decoder_deliver(decoder);
}

#endif
