#include "runtime/model/written_loops.h"

struct written_loop written_loop_of(const struct node *copy) {
  static const struct mprof_source_loop unmatched = {.flags = MPROF_SOURCE_OPTIMISED};
  uint32_t source = node_loop(copy)->source;
  return (struct written_loop){copy->frame, source == MPROF_NONE
                                                ? &unmatched
                                                : &copy->frame->function->source_loops[source]};
}

const struct mprof_scalar *early_exit(struct written_loop loop) {
  const struct mprof_scalar *scalars = scalars_of(loop);
  for (const struct mprof_scalar *exit = scalars; exit < scalars + loop.row->scalar_count; exit++)
    if (exit->kind == MPROF_SCALAR_EXIT &&
        (exit->block == MPROF_NONE || frame_block_count(loop.frame, exit->block)))
      return exit;
  return NULL;
}

const struct mprof_scalar *first_scalar(struct written_loop loop, enum mprof_scalar_kind kind) {
  const struct mprof_scalar *scalars = scalars_of(loop);
  for (uint32_t index = 0; index < loop.row->scalar_count; index++)
    if (scalars[index].kind == kind)
      return &scalars[index];
  return NULL;
}

const struct mprof_scalar *shared_recurrence(struct written_loop loop) {
  if (loop.row->parent == MPROF_NONE)
    return NULL;
  struct written_loop around = {loop.frame, &loop.frame->function->source_loops[loop.row->parent]};
  const struct mprof_scalar *own = scalars_of(loop), *outer = scalars_of(around);
  for (const struct mprof_scalar *each = own; each < own + loop.row->scalar_count; each++)
    for (const struct mprof_scalar *other = outer; other < outer + around.row->scalar_count;
         other++)
      if (each->kind == MPROF_SCALAR_RECURRENCE && other->kind == each->kind && each->name &&
          other->name == each->name)
        return each;
  return NULL;
}
