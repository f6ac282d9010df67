/* The collector's memory of which profile row stands for what. */
#ifndef RUNTIME_COLLECT_COLLECTOR_H
#define RUNTIME_COLLECT_COLLECTOR_H

#include "runtime/collect/collect.h"

struct collector {
  struct profile *profile;
  struct arena arena;
  struct function_rows **functions; /* by number */
  uint32_t function_count;
  struct costs compilers; /* of the accesses that no site makes */
  struct costs discarded; /* takes the place of a row that memory did not allow */
};

/* False without memory. */
bool collector_start(struct collector *collector, struct profile *profile);

row_id collect_function(struct collector *collector, const struct function *function);
/* Where a position of a frame is charged, which MEMPROF_SKIP may move to a caller. */
row_id collect_charged_place(struct collector *collector, const struct frame *frame,
                             uint32_t place);

/* These last until the next row of their table is added. */
struct costs *line_costs(struct collector *collector, const struct frame *frame, uint32_t place);
struct costs *node_costs(struct collector *collector, const struct frame *frame, uint32_t loop);

/* Whether a frame's costs go to its caller. */
static inline bool frame_is_skipped(const struct frame *frame) {
  return frame->function && frame->function->flags & FUNCTION_SKIPPED &&
         frame->call != MPROF_NONE && (!frame->region || frame_is_skipped(frame->parent));
}

#endif
