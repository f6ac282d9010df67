/* Making frames, and joining them to the calls that lead to them. */
#ifndef RUNTIME_MODEL_FRAMES_H
#define RUNTIME_MODEL_FRAMES_H

#include "runtime/model/losses.h"
#include "runtime/model/task.h"
#include "support/compiler.h"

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

/* Hook-safe. Both make the site if need be, and return NULL without memory. */
struct frame_site *frame_site_slowly(struct frame *frame, uint32_t site_index);
static inline struct frame_site *frame_site_of(struct frame *frame, uint32_t site_index) {
  struct frame_site *site = frame->sites[site_index];
  return __builtin_expect(site != NULL, 1) ? site : frame_site_slowly(frame, site_index);
}

/* The probe's frame, or NULL if a fiber has carried it here from another thread. */
static inline struct frame *own_frame(const struct thread *thread, void *cells) {
  struct frame *frame = frame_of_cells(cells);
  if (__builtin_expect(frame->thread == thread, 1))
    return frame;
  note_loss("events were not analysed, in functions that a fiber carried to another thread", 1);
  return NULL;
}

/* The rest is for tasks. */

/* False without memory. */
bool frames_start(struct thread *thread);
/* Finds or makes the callee's frame and adds it to the slot's ring; NULL without memory. */
struct edge *frames_add_edge(struct thread *thread, struct mprof_slot *slot,
                             const struct function *callee);
/* The work of frame_site_slowly. */
void context_add_site(struct frame *frame, uint32_t site);
/* For our API: the caller goes on within a named region, or after it. False if that cannot be. */
bool thread_begin_region(struct thread *thread, const char *name);
bool thread_end_region(struct thread *thread);
/* Zeroes every count. */
void frames_reset(struct thread *thread);

#endif
