/* The hooks that follow control: entries, blocks and loops. */
#include "runtime/hooks/hooks.h"

#include "runtime/dispatch/code.h"
#include "runtime/dispatch/visits.h"
#include "runtime/dispatch/windows.h"
#include "runtime/model/frames.h"
#include "runtime/model/gate.h"
#include "runtime/model/task.h"
#include "runtime/nests/nests.h"
#include "runtime/threads/mode.h"
#include "runtime/threads/threads.h"

enum {
  BLOCK_ENDS_CALL = MPROF_BLOCK_RETURNS | MPROF_BLOCK_TAIL_CALLS,
  BLOCK_MOVES_IN_TREE =
      MPROF_BLOCK_HEADER | MPROF_BLOCK_LEAVES_LOOP | MPROF_BLOCK_RESUMES | BLOCK_ENDS_CALL,
};

void hook_dropped(void) {
  current_thread->shared.unprobed_loop = NULL;
  note_loss("events were not analysed, in code that interrupted the runtime or that it called", 1);
}

void hooks_install(struct thread *thread) {
  bool is_off = thread->mode == MODE_OFF, is_recording = analyses_want(WANTS_ACCESSES);
  hook_function **hooks = thread->shared.hooks;
  hooks[MPROF_HOOK_LOAD] = hooks[MPROF_HOOK_STORE] =
      is_recording && !is_off ? quick_record_trampoline : access_trampoline;
  hooks[MPROF_HOOK_SITE] = is_off ? ignore_trampoline : site_trampoline;
  hooks[MPROF_HOOK_STACK] = stack_trampoline;
  hooks[MPROF_HOOK_BLOCK] = analyses_want(WANTS_TREE) ? record_block_trampoline : block_trampoline;
  hooks[MPROF_HOOK_TRIPS] = trips_trampoline;
  hooks[MPROF_HOOK_STREAMS] = streams_trampoline;
  hooks[MPROF_HOOK_RELEASE] = release_trampoline;
  hooks[MPROF_HOOK_SYNC] = sync_trampoline;
  bool ignores_frames = !settings.spills || (is_recording && !analysis_is_running(ANALYSIS_CACHE));
  hooks[MPROF_HOOK_FRAME] = ignores_frames ? ignore_trampoline : frame_trampoline;
  hooks[MPROF_HOOK_TIMING] = timing_trampoline;
  hooks[MPROF_HOOK_HINT] = hint_trampoline;
  hooks[MPROF_HOOK_NEST] = nest_trampoline;
  hooks[MPROF_HOOK_LIBRARY] = (hook_function *)library_hook;
  thread->quick.takes_ranges = false;
  if (thread->mode == MODE_ON && !is_recording)
    quick_hooks_install(thread);
  thread->shared.line_size = is_off ? UINT64_MAX : settings.line_size;
  thread->shared.wants_stack_allocations = !is_off && analyses_want(WANTS_LIFETIMES);
  thread->shared.wants_syncs = analyses_want(WANTS_SEGMENTS);
  thread->shared.wants_releases = !is_off && is_recording;
}

struct entry {
  struct mprof_function *descriptor;
  uintptr_t address;
  struct edge *edge;
};

static void add_edge_task(struct thread *thread, void *argument) {
  struct entry *entry = argument;
  const struct function *function = program_add_function(entry->descriptor, entry->address);
  entry->edge = function ? frames_add_edge(thread, thread->shared.slot, function) : NULL;
  if (!entry->edge)
    note_loss("calls were not profiled, for lack of memory; raise MEMPROF_MEMORY_LIMIT", 1);
}

static struct edge *find_edge(struct thread *thread, struct entry entry) {
  struct mprof_slot *slot = thread->shared.slot;
  for (struct edge *first = first_edge(slot), *edge = first; edge; edge = next_edge(first, edge)) {
    if (edge->shared.callee == entry.descriptor->handle) {
      slot->edge = &edge->shared;
      return edge;
    }
  }
  thread_run(thread, add_edge_task, &entry);
  return entry.edge;
}

static bool is_arrival_due(const struct thread *thread, const struct frame *frame, uint64_t clock) {
  return clock >= thread->shared.deadline || thread->toggled != frame->toggled;
}

bool enter_hook(void *words[3]) {
  struct thread *thread = thread_require();
  if (!thread)
    return false;
  if (thread->busy) {
    hook_dropped();
    return false;
  }
  thread_enter(thread);
  struct mprof_slot *slot = thread->shared.slot;
  struct edge *edge = find_edge(thread, (struct entry){words[0], (uintptr_t)words[1], NULL});
  if (edge) {
    struct frame *frame = frame_of_cells(edge->shared.frame);
    bool is_watched = frame->function->flags & FUNCTION_WATCHED;
    if (is_watched || is_arrival_due(thread, frame, thread->shared.clock))
      thread_run(thread, mode_enter, &(struct arrival){frame, 0});
    struct mprof_gate *gate = &edge->shared.gate;
    gate_add(thread, gate, 1);
    gate_list(thread, gate);
    if (!is_watched && !thread->stepping)
      gate_quieten(thread, gate);
    words[0] = thread;
    words[1] = edge->shared.frame;
    words[2] = slot->home;
  }
  thread_leave(thread);
  return edge;
}

static void record_block(struct thread *thread, const struct record *probe,
                         uintptr_t stack_pointer) {
  if (settings.cycles)
    queue_append(thread, (struct record){NULL, RECORD_CYCLES, probe->clock, cpu_cycles()});
  queue_append(thread, (struct record){probe->subject, RECORD_BLOCK | probe->word, probe->clock,
                                       stack_pointer});
}

static void settle(struct thread *thread, struct frame *frame, uint32_t block, uint64_t clock) {
  struct mprof_gate *gate = &frame_blocks(frame)[block].gate;
  bool is_settled = thread->mode == MODE_OFF || code_fetch(thread, frame, block, clock);
  gate_list(thread, gate);
  if (is_settled && gate_is_listed(gate))
    gate->kept |= GATE_SETTLED;
}

void block_passed(struct thread *thread, const struct record *probe, uintptr_t stack_pointer) {
  struct frame *frame = frame_of_cells(probe->subject);
  uint32_t index = (uint32_t)probe->word;
  const struct mprof_block *block = &frame->function->blocks[index];
  struct mprof_gate *gate = &frame_blocks(frame)[index].gate;
  gate_undo(gate);
  thread->shared.clock = probe->clock - (uint64_t)block->instructions * MPROF_TICKS_PER_INSTRUCTION;
  uint64_t before_sites = probe->clock - block->site_count;
  if (is_arrival_due(thread, frame, before_sites))
    thread_run(thread, mode_arrive, &(struct arrival){frame, index});
  gate_add(thread, gate, 1);
  if (!gate_is_settled(gate))
    settle(thread, frame, index, before_sites);

  bool must_trap = thread->stepping || !gate_is_settled(gate);
  if (frame->function->flags & FUNCTION_WATCHED && block->flags & BLOCK_ENDS_CALL) {
    thread_run(thread, mode_expect_exit, frame);
    must_trap = true;
  }
  if (thread->mode != MODE_OFF && analyses_want(WANTS_TREE)) {
    record_block(thread, probe, stack_pointer);
    bool moves = !index || block->flags & BLOCK_MOVES_IN_TREE;
    if (moves && !must_trap && thread->mode == MODE_ON && !settings.cycles && settings.shortcuts)
      gate->kept |= GATE_RECORDED;
    must_trap |= moves;
  }
  if (!must_trap)
    gate_quieten(thread, gate);
}

void block_hook(struct thread *thread, const struct record *probe) {
  /* The record lies at a fixed distance below the program's stack pointer. */
  if (own_frame(thread, probe->subject))
    block_passed(thread, probe, (uintptr_t)probe);
}

static void add_trips_task(struct thread *thread, void *argument) {
  struct frame *frame = argument;
  frame->trips = arena_allocate(&thread->arena, frame->function->loop_count * sizeof *frame->trips);
}

static void widen(uint64_t *low, uint64_t *high, uint64_t value) {
  *low = *high ? min_u64(*low, value) : value;
  *high = max_u64(*high, value);
}

void trips_hook(struct thread *thread, const struct record *probe) {
  struct frame *frame = own_frame(thread, probe->subject);
  if (!frame)
    return;
  uint64_t loop = probe->word, trips = probe->address;
  struct mprof_trip_cell *cell = &frame_trip_cells(frame)[loop];
  if (cell->high || gates_append(thread, &thread->quiet_trips, cell))
    widen(&cell->low, &cell->high, trips);
  if (thread->mode != MODE_ON)
    return;
  if (!frame->trips)
    thread_run(thread, add_trips_task, frame);
  if (frame->trips)
    widen(&frame->trips[loop].fewest, &frame->trips[loop].most, trips);
}

static void sample_nest_task(struct thread *thread, void *argument) {
  const struct record *probe = argument;
  struct frame *frame = own_frame(thread, probe->subject);
  if (frame)
    nests_sample(frame, (uint32_t)probe->word, probe->word >> 32, (const int64_t *)probe->address);
}

void nest_hook(struct thread *thread, const struct record *probe) {
  thread_run(thread, sample_nest_task, (void *)probe);
}

void release_hook(struct thread *thread, const struct record *probe) {
  bool may_start_thread = probe->word == MPROF_RELEASE_CALL;
  if (threads_are_many || may_start_thread)
    queue_overflow(thread);
  if (thread->visits)
    visits_note_handover(thread);
}
