/* How the core makes frames and links them to calls. These are for tasks. */
#ifndef RUNTIME_CORE_FRAMES_H
#define RUNTIME_CORE_FRAMES_H

#include "runtime/core/thread.h"

/* What a slot holds before its first call. It matches no function, so entry needs no null test. */
extern struct edge no_edge;

/* The slot's edges form a ring, of which it points at the latest. NULL after the last. */
static inline struct edge *next_edge(const struct edge *first, const struct edge *edge) {
  return edge->next == first ? NULL : edge->next;
}
static inline struct edge *first_edge(const struct mprof_slot *slot) {
  struct edge *edge = (struct edge *)slot->edge;
  return edge == &no_edge ? NULL : edge;
}

static inline struct use *frame_use_quickly(struct frame *frame, uint32_t site) {
  struct use *use = frame->uses[site];
  return __builtin_expect(use != NULL, 1) ? use : frame_use(frame, site);
}

/* False without memory. */
bool frames_start(struct thread *thread);
/* Finds or makes the callee's frame and adds it to the slot's ring; NULL without memory. */
struct edge *frames_link(struct thread *thread, struct mprof_slot *slot,
                         const struct function *callee);
/* The work of frame_use. */
void context_add_use(struct frame *frame, uint32_t site);
/* Zeroes every count. */
void frames_reset(struct thread *thread);

#endif
