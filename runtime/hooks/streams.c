/* The hook for a loop that ran without probes. It does what they would have done: iteration by
 * iteration while anything might depend on that, and then for all the rest at once. Hook-safe code.
 */
#include "runtime/hooks/streams.h"

#include "runtime/dispatch/decoder.h"
#include "runtime/dispatch/windows.h"
#include "runtime/hooks/hooks.h"
#include "runtime/model/gate.h"
#include "runtime/model/task.h"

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

static void pass_block(struct thread *thread, const struct loop_run *run, uintptr_t stack_pointer) {
  struct mprof_block_cell *cell = &frame_blocks(run->frame)[run->index];
  uint64_t clock = run->clock + ticks_of(run);
  cell->gate.countdown--;
  block_passed(thread, &(struct record){run->streams->frame, run->index, clock, 0}, stack_pointer);
  cell->stamp = clock - run->block->site_count;
}

static void pass_accesses(struct thread *thread, struct loop_run *run) {
  run->clock += ticks_of(run);
  run->streams->trips--;
  for (uint32_t index = 0; index < run->block->site_count; index++) {
    uint32_t site = run->block->first_site + index;
    struct mprof_stream *stream = &run->streams->sites[index];
    struct record access = {frame_blocks(run->frame),
                            access_word(site, &run->frame->function->sites[site]), run->clock,
                            stream->address};
    if (thread->mode != MODE_OFF && analyses_want(WANTS_ACCESSES))
      queue_append(thread, access);
    else
      access_hook(thread, &access);
    stream->address += (uint64_t)stream->stride;
  }
}

static void decode_task(struct thread *thread, void *argument) {
  const struct loop_run *run = argument;
  decode_streams(thread, run->frame, run->block, run->streams, run->clock);
}

/* How many iterations can run at once, from the one whose block has just passed. */
static uint64_t trips_at_once(const struct thread *thread, const struct loop_run *run) {
  uint64_t trips = run->streams->trips, deadline = thread->shared.deadline;
  if (!gate_is_settled(&frame_blocks(run->frame)[run->index].gate) || !settings.shortcuts ||
      (thread->visits && thread->watch.every_access && thread->mode != MODE_OFF))
    return 0;
  if (run->clock + trips * ticks_of(run) < deadline)
    return trips;
  /* Events come as the whole rest of an entry. */
  return analyses_want(WANTS_ACCESSES) || deadline <= run->clock
             ? 0
             : (deadline - 1 - run->clock) / ticks_of(run);
}

static void run_at_once(struct thread *thread, struct loop_run *run, uint64_t trips) {
  struct mprof_streams *streams = run->streams;
  struct mprof_block_cell *cell = &frame_blocks(run->frame)[run->index];
  uint64_t left = streams->trips - trips, end = run->clock + trips * ticks_of(run);
  gate_add(thread, &cell->gate, trips - 1);
  cell->stamp = end - run->block->site_count;
  streams->trips = trips;
  if (thread->mode != MODE_OFF && analyses_want(WANTS_ACCESSES))
    thread_run(thread, decode_task, run);
  else if (thread->mode != MODE_OFF)
    windows_stream(thread, run->frame, run->block, streams);
  if (!left)
    return;
  for (uint32_t site = 0; site < run->block->site_count; site++)
    streams->sites[site].address += trips * (uint64_t)streams->sites[site].stride;
  streams->trips = left;
  run->clock = end;
}

/* Leaves `streams` at some later iteration. */
static void run_streams(struct thread *thread, struct mprof_streams *streams,
                        uintptr_t stack_pointer) {
  struct frame *frame = frame_of_cells(streams->frame);
  struct loop_run run = {frame, (uint32_t)streams->block, &frame->function->blocks[streams->block],
                         streams, streams->clock};
  for (uint64_t left = streams->trips, trips = 0; left; left -= trips ? trips : 1) {
    pass_block(thread, &run, stack_pointer);
    trips = trips_at_once(thread, &run);
    if (trips)
      run_at_once(thread, &run, trips);
    else
      pass_accesses(thread, &run);
  }
}

void streams_hook(struct thread *thread, const struct record *probe) {
  frame_of_cells(probe->subject)->thread->shared.unprobed_loop = NULL;
  if (own_frame(thread, probe->subject))
    run_streams(thread, (struct mprof_streams *)probe->address, (uintptr_t)probe);
}

/* A handler that we never saw may have jumped out of the loop, and left rubbish in its place. */
static const struct mprof_block *block_if_genuine(const struct thread *thread,
                                                  const struct mprof_streams *streams) {
  for (const struct frame *frame = thread->root->next; frame; frame = frame->next)
    if (frame_blocks(frame) == streams->frame && streams->block < frame->function->block_count)
      return &frame->function->blocks[streams->block];
  return NULL;
}

/* The first iteration in which a site touches an address, or UINT64_MAX. */
static uint64_t iteration_at(struct mprof_stream stream, uint64_t size, uint64_t address) {
  if (address - stream.address < size)
    return 0;
  if (!stream.stride)
    return UINT64_MAX;
  uint64_t stride = (uint64_t)stream.stride;
  uint64_t iteration = 1 + (stream.stride > 0 ? (address - stream.address - size) / stride
                                              : (stream.address - address - 1) / -stride);
  return address - (stream.address + iteration * stride) < size ? iteration : UINT64_MAX;
}

bool streams_catch_up(struct thread *thread, uintptr_t address, uintptr_t stack_pointer) {
  struct mprof_streams *streams = thread->shared.unprobed_loop;
  const struct mprof_block *block =
      streams && !thread->busy ? block_if_genuine(thread, streams) : NULL;
  if (!block)
    return false;
  const struct mprof_site *rows =
      &frame_of_cells(streams->frame)->function->sites[block->first_site];
  uint64_t trips = streams->trips, done = UINT64_MAX;
  for (uint32_t site = 0; site < block->site_count; site++)
    done = min_u64(done, iteration_at(streams->sites[site], rows[site].size, address));
  if (done >= trips)
    return false;
  thread_enter(thread);
  streams->trips = done;
  run_streams(thread, streams, stack_pointer - sizeof(void *) - sizeof(struct record));
  for (uint32_t site = 0; site < block->site_count; site++)
    streams->sites[site].address += streams->trips * (uint64_t)streams->sites[site].stride;
  streams->trips = trips - done;
  streams->clock += done * block->instructions * MPROF_TICKS_PER_INSTRUCTION;
  thread_leave(thread);
  return true;
}
