/* Turns the threads' state into a profile. The core adds the tree, lines and calls; analyses add
 * their own tables, and name places and nodes through these functions. */
#ifndef RUNTIME_CORE_COLLECT_H
#define RUNTIME_CORE_COLLECT_H

#include "runtime/core/context.h"

struct collector;

struct profile *collector_profile(struct collector *collector);
/* Zeroed, and freed when collecting ends; NULL without memory. */
void *collector_allocate(struct collector *collector, size_t size);

row_id collect_place(struct collector *collector, const struct function *function, uint32_t place);
row_id collect_loop(struct collector *collector, const struct function *function, uint32_t loop);
row_id collect_node(struct collector *collector, const struct node *node);

static inline row_id collect_use(struct collector *collector, const struct use *use) {
  return collect_place(collector, use->frame->function, use->site->place);
}

/* Charge costs to the line, the tree node and the callers of a site, a call or a block. */
void charge_use(struct collector *collector, const struct use *use, const struct costs *costs);
void charge_call(struct collector *collector, const struct frame *frame, uint32_t call,
                 const struct costs *costs);
void charge_block(struct collector *collector, const struct frame *frame, uint32_t block,
                  const struct costs *costs);

/* Fills an empty profile. The caller has locked every thread. */
void collect_profile(struct profile *profile);

#endif
