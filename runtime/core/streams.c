/* The hook for a loop that ran without probes. It does what they would have done: iteration by
 * iteration while anything might depend on that, and then for all the rest at once. Lean code. */
#include "runtime/core/cook.h"
#include "runtime/core/gate.h"
#include "runtime/core/hooks.h"
#include "runtime/core/windows.h"

struct loop_run {
  struct frame *frame;
  uint32_t index;
  const struct mprof_block *block;
  struct mprof_streams *streams; /* what is left; the array is the probe's scratch */
  uint64_t clock;                /* at the start of the next iteration */
};

static uint64_t ticks_of(const struct loop_run *run) {
  return (uint64_t)run->block->instructions * MPROF_TICKS_PER_INSTRUCTION;
}

static void pass_block(struct thread *thread, const struct loop_run *run,
                       const struct record *probe) {
  struct mprof_block_cell *cell = &frame_blocks(run->frame)[run->index];
  uint64_t clock = run->clock + ticks_of(run) - run->block->site_count;
  cell->gate.countdown--;
  block_passed(thread, &(struct record){probe->subject, run->index, clock, 0}, (uintptr_t)probe);
  cell->stamp = clock;
}

static void pass_accesses(struct thread *thread, struct loop_run *run) {
  run->clock += ticks_of(run);
  run->streams->trips--;
  for (uint32_t index = 0; index < run->block->site_count; index++) {
    uint32_t site = run->block->first_site + index;
    struct mprof_stream *stream = &run->streams->sites[index];
    struct record access = {frame_blocks(run->frame),
                            access_word(site, &run->frame->function->sites[site]),
                            run->clock - run->block->site_count + index + 1, stream->address};
    if (thread->mode != MODE_OFF && analyses.wants & WANTS_ACCESSES)
      queue_append(thread, access);
    else
      access_hook(thread, &access);
    stream->address += (uint64_t)stream->stride;
  }
}

static void cook_task(struct thread *thread, void *argument) {
  const struct loop_run *run = argument;
  cook_streams(thread, run->frame, run->block, run->streams, run->clock);
}

void streams_hook(struct thread *thread, const struct record *probe) {
  struct frame *frame = own_frame(thread, probe->subject);
  if (!frame)
    return;
  struct loop_run run = {frame, (uint32_t)probe->word, &frame->function->blocks[probe->word],
                         (struct mprof_streams *)probe->address, probe->clock};
  struct mprof_block_cell *cell = &frame_blocks(frame)[run.index];
  uint64_t end = run.clock + run.streams->trips * ticks_of(&run);
  for (;; pass_accesses(thread, &run)) {
    if (!run.streams->trips)
      return;
    pass_block(thread, &run, probe);
    if (gate_is_settled(&cell->gate) && end < thread->shared.deadline && settings.shortcuts)
      break;
  }
  gate_add(thread, &cell->gate, run.streams->trips - 1);
  cell->stamp = end - run.block->site_count;
  if (thread->mode == MODE_OFF)
    return;
  if (analyses.wants & WANTS_ACCESSES)
    thread_run(thread, cook_task, &run);
  else
    windows_stream(thread, frame, run.block, run.streams);
}
