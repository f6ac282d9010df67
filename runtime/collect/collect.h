/* How an analysis adds to a profile: it names places and nodes, and charges costs, through these.
 */
#ifndef RUNTIME_COLLECT_COLLECT_H
#define RUNTIME_COLLECT_COLLECT_H

#include "runtime/model/context.h"

struct collector;

struct profile *collector_profile(struct collector *collector);
/* Zeroed, and freed when collecting ends; NULL without memory. */
void *collector_allocate(struct collector *collector, size_t size);

row_id collect_place(struct collector *collector, const struct function *function, uint32_t place);
row_id collect_loop(struct collector *collector, const struct function *function, uint32_t loop);
/* For a source loop that may have no copy, by the place of its keyword. */
row_id collect_loop_at(struct collector *collector, const struct function *function,
                       uint32_t place);
row_id collect_node(struct collector *collector, const struct node *node);

static inline row_id collect_site(struct collector *collector, const struct frame_site *site) {
  return collect_place(collector, site->frame->function, site->info->place);
}

/* Charge costs to the line, the tree node and the callers of a site, a call, a hint or a block. */
void charge_site(struct collector *collector, const struct frame_site *site,
                 const struct costs *costs);
void charge_call(struct collector *collector, const struct frame *frame, uint32_t call,
                 const struct costs *costs);
void charge_hint(struct collector *collector, const struct frame *frame, uint32_t hint,
                 const struct costs *costs);
void charge_block(struct collector *collector, const struct frame *frame, uint32_t block,
                  const struct costs *costs);
/* For a frame's lines of the simulated stack, which it stores on entry and loads on return. */
void charge_frame(struct collector *collector, const struct frame *frame, bool is_store,
                  const struct costs *costs);

#endif
