#include "runtime/dispatch/code.h"

#include "runtime/analyses/cache/cache.h"
#include "runtime/analyses/cache/fetch.h"
#include "runtime/analyses/cache/frame_misses.h"
#include "runtime/analyses/footprint/footprint.h"
#include "runtime/dispatch/records.h"
#include "runtime/dispatch/windows.h"
#include "runtime/model/gate.h"

struct block_fetch {
  struct fetch fetch;
  struct frame *frame;
  uint32_t block;
};

HOOK_SAFE static struct misses *charged_for_fetch(const struct fetch *fetch) {
  struct block_fetch *fetched = (struct block_fetch *)fetch;
  struct thread *thread = fetched->frame->thread;
  /* The levels beyond I1 must see the accesses that came first. */
  if (analyses_want(WANTS_ACCESSES))
    queue_overflow(thread);
  return part_misses_of(fetched->frame, fetched->block);
}

bool code_fetch(struct thread *thread, struct frame *frame, uint32_t block, uint64_t clock) {
  const struct function *function = frame->function;
  const struct mprof_block *row = &function->blocks[block];
  const struct mprof_span *spans = &function->spans[row->first_span];
  struct mprof_block_cell *cell = &frame_blocks(frame)[block];
  if (!gate_is_listed(&cell->gate) && is_marking(thread))
    for (uint32_t span = 0; span < row->span_count; span++)
      marks_add(marks_of(thread), MARK_CODE, function->code + spans[span].offset, spans[span].size);
  if (!analysis_is_running(ANALYSIS_CACHE))
    return true;
  struct block_fetch fetched = {
      {cell, function->code, spans, row->span_count, clock, settings.shortcuts, charged_for_fetch},
      frame,
      block};
  return fetch_block(caches_of(thread), &fetched.fetch);
}
