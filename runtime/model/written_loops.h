/* What the pass knows of a loop as it was written. */
#ifndef RUNTIME_MODEL_WRITTEN_LOOPS_H
#define RUNTIME_MODEL_WRITTEN_LOOPS_H

#include "runtime/model/context.h"

static inline const struct mprof_loop *node_loop(const struct node *node) {
  return &node->frame->function->loops[node->loop];
}

/* A source loop in one frame. */
struct written_loop {
  const struct frame *frame;
  const struct mprof_source_loop *row;
};

/* A copy that matches no source loop gets one that has no scalars. */
struct written_loop written_loop_of(const struct node *copy);

static inline const struct mprof_scalar *scalars_of(struct written_loop loop) {
  return loop.frame->function->scalars + loop.row->first_scalar;
}

/* The loop's first scalar of a kind, or NULL. */
const struct mprof_scalar *first_scalar(struct written_loop loop, enum mprof_scalar_kind kind);
/* Where an iteration can cancel the later ones, or NULL. */
const struct mprof_scalar *early_exit(struct written_loop loop);

/* A recurrence that the loop around it carries too, or NULL. */
const struct mprof_scalar *shared_recurrence(struct written_loop loop);

#endif
