#include "runtime/core/code.h"

#include "runtime/cache/cache.h"
#include "runtime/cache/fetch.h"
#include "runtime/core/gate.h"
#include "runtime/core/hooks.h"
#include "runtime/core/windows.h"
#include "runtime/footprint/footprint.h"

struct block_fetch {
  struct fetch fetch;
  struct frame *frame;
  uint32_t block;
};

static void add_fetch_misses_task(struct thread *thread, void *argument) {
  const struct block_fetch *run = argument;
  struct frame *frame = run->frame;
  if (!frame->fetch_misses)
    frame->fetch_misses =
        arena_allocate(&thread->arena, frame->function->block_count * sizeof(struct misses *));
  if (frame->fetch_misses)
    frame->fetch_misses[run->block] = arena_allocate(&thread->arena, sizeof(struct misses));
}

static struct misses *known_fetch_misses(const struct block_fetch *run) {
  return run->frame->fetch_misses ? run->frame->fetch_misses[run->block] : NULL;
}

static struct misses *charged_for_fetch(const struct fetch *fetch) {
  struct block_fetch *run = (struct block_fetch *)fetch;
  struct thread *thread = run->frame->thread;
  /* The levels beyond I1 must see the accesses that came first. */
  if (analyses.wants & WANTS_ACCESSES)
    queue_overflow(thread);
  if (thread->mode != MODE_ON)
    return &caches_of(thread)->uncounted;
  if (!known_fetch_misses(run))
    thread_run(thread, add_fetch_misses_task, run);
  if (known_fetch_misses(run))
    return known_fetch_misses(run);
  note_loss("instruction misses were not counted, for lack of memory", 1);
  return &caches_of(thread)->uncounted;
}

bool code_fetch(struct thread *thread, struct frame *frame, uint32_t block, uint64_t clock) {
  const struct function *function = frame->function;
  const struct mprof_block *row = &function->blocks[block];
  const struct mprof_span *spans = &function->spans[row->first_span];
  struct mprof_block_cell *cell = &frame_blocks(frame)[block];
  if (!gate_is_listed(&cell->gate) && is_marking(thread))
    for (uint32_t span = 0; span < row->span_count; span++)
      marks_add(marks_of(thread), MARK_CODE, function->address + spans[span].offset,
                spans[span].size);
  if (!analysis_is_running(ANALYSIS_CACHE))
    return true;
  struct block_fetch run = {{cell, function->address, spans, row->span_count, clock,
                             settings.shortcuts, charged_for_fetch},
                            frame,
                            block};
  return fetch_block(caches_of(thread), &run.fetch);
}
