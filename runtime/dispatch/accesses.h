/* Hands the analyses what has no inline test: ranges and lifetimes. This is hook-safe code. */
#ifndef RUNTIME_DISPATCH_ACCESSES_H
#define RUNTIME_DISPATCH_ACCESSES_H

#include "runtime/events/event.h"
#include "runtime/model/thread.h"

struct access {
  uint64_t address, size, clock;
};

/* Also counts it, as far as its block has not. */
void dispatch_access(struct thread *thread, struct frame *frame, uint32_t site_index,
                     struct access access);

/* For library calls, whose ranges may be empty. */
void thread_access_range(struct thread *thread, struct frame *frame, uint32_t site_index,
                         uint64_t address, uint64_t size);

/* An allocation or a free. `site` may be NULL, for lack of memory. */
void thread_lifetime(struct thread *thread, struct frame_site *site, enum event_kind kind,
                     uint64_t address, uint64_t extent);

#endif
