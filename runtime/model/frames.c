#include "runtime/model/frames.h"

#include "runtime/model/gate.h"
#include "runtime/model/run_settings.h"

#include <string.h>

/* With MEMPROF_CONTEXTS frames of large functions, this bounds the tree instead. */
enum { BYTES_FOR_EACH_CONTEXT = 1536 };

struct edge no_edge = {.shared.callee = &no_edge};

static void start_slot(struct mprof_slot *slot, struct frame *owner) {
  *slot = (struct mprof_slot){.edge = &no_edge.shared, .home = slot, .owner = owner};
}

/* Programs have nothing there. Threads' stacks lie as far apart as the C library's do. */
static uint64_t next_simulated_stack(void) {
  enum { STACK_SPACING = (8 << 20) + 4096, MOST_STACKS = 256 };
  static _Atomic uint64_t count;
  return UINT64_C(0x4200fff00000) - count++ % MOST_STACKS * STACK_SPACING;
}

bool frames_start(struct thread *thread) {
  struct frame *root = arena_allocate(&thread->arena, sizeof *root);
  if (!root)
    return false;
  *root = (struct frame){.thread = thread, .call = MPROF_NONE};
  thread->root = thread->last_frame = root;
  start_slot(&thread->root_slot, root);
  thread->shared.stack = next_simulated_stack();
  return true;
}

static struct frame *add_frame(struct frame *parent, uint32_t call, const struct function *function,
                               bool toggled) {
  struct thread *thread = parent->thread;
  size_t size = sizeof(struct frame) + function->block_count * sizeof(struct mprof_block_cell) +
                function->loop_count * sizeof(struct mprof_trip_cell) +
                function->call_count * sizeof(struct mprof_slot) +
                function->site_count * sizeof(struct frame_site *);
  struct frame *frame = arena_allocate(&thread->arena, size);
  if (!frame)
    return NULL;
  *frame = (struct frame){.function = function,
                          .thread = thread,
                          .parent = parent,
                          .call = call,
                          .toggled = toggled,
                          .number = thread->last_frame->number + 1};
  struct mprof_slot *slots = frame_slots(frame);
  for (uint32_t index = 0; index < function->call_count; index++)
    start_slot(&slots[index], frame);
  frame->sites = (struct frame_site **)(slots + function->call_count);
  thread->frame_bytes += size;
  thread->last_frame = thread->last_frame->next = frame;
  return frame;
}

static bool is_tree_full(const struct thread *thread) {
  return thread->last_frame->number >= settings.contexts ||
         thread->frame_bytes / BYTES_FOR_EACH_CONTEXT >= max_u64(settings.contexts, 1024);
}

/* The one frame, under the root, for all of a function's calls that come too late for their own. */
static struct frame *shared_frame(struct thread *thread, const struct function *function,
                                  bool toggled) {
  note_loss("calls have no context of their own and hang from the root of the tree, outside their "
            "callers' inclusive costs; raise MEMPROF_CONTEXTS",
            1);
  struct map_entry *entry =
      map_insert(&thread->shared_frames, (struct map_key){(uintptr_t)function, toggled});
  if (entry && !entry->pointer)
    entry->pointer = add_frame(thread->root, MPROF_NONE, function, toggled);
  return entry ? entry->pointer : NULL;
}

static struct frame *callee_frame(struct thread *thread, struct mprof_slot *slot,
                                  const struct function *callee) {
  struct frame *caller = slot->owner;
  bool toggled = caller->toggled || callee->flags & FUNCTION_TOGGLED;
  for (struct frame *outer = caller; outer && outer->toggled == toggled; outer = outer->parent) {
    if (outer->function == callee && !outer->region) {
      outer->recursive = true;
      return outer;
    }
  }
  if (is_tree_full(thread))
    return shared_frame(thread, callee, toggled);
  uint32_t call = caller->function ? (uint32_t)(slot - frame_slots(caller)) : MPROF_NONE;
  return add_frame(caller, call, callee, toggled);
}

struct edge *frames_add_edge(struct thread *thread, struct mprof_slot *slot,
                             const struct function *callee) {
  DEBUG_CHECK(is_in_task());
  struct edge *edge = arena_allocate(&thread->arena, sizeof *edge);
  struct frame *frame = edge ? callee_frame(thread, slot, callee) : NULL;
  if (!frame)
    return NULL;
  edge->shared = (struct mprof_edge){.callee = callee, .frame = frame_blocks(frame)};
  struct edge *before = first_edge(slot);
  edge->next = before ? before->next : edge;
  if (before)
    before->next = edge;
  slot->edge = &edge->shared;
  return edge;
}

bool thread_begin_region(struct thread *thread, const char *name) {
  struct mprof_slot *slot = thread->shared.slot;
  struct frame *caller = slot->owner;
  /* The slot is another's if the caller was not instrumented. */
  if (!caller->function || frame_blocks(caller) != thread->shared.api_frame)
    return false;
  size_t size = strlen(name) + 1;
  struct map_entry *entry =
      map_insert(&thread->shared_frames, (struct map_key){(uintptr_t)slot, hash_bytes(name, size)});
  if (entry && !entry->pointer && !is_tree_full(thread)) {
    char *kept = arena_allocate(&thread->arena, size);
    uint32_t call = (uint32_t)(slot - frame_slots(caller));
    struct frame *region = kept ? add_frame(caller, call, caller->function, caller->toggled) : NULL;
    if (region)
      region->region = memcpy(kept, name, size);
    entry->pointer = region;
  }
  if (!entry || !entry->pointer)
    return false;
  struct frame *region = entry->pointer;
  region->region_entries += thread->mode == MODE_ON;
  thread->shared.api_frame = frame_blocks(region);
  return true;
}

bool thread_end_region(struct thread *thread) {
  struct frame *caller = thread->shared.slot->owner;
  if (!caller->region || frame_blocks(caller) != thread->shared.api_frame)
    return false;
  thread->shared.api_frame = frame_blocks(caller->parent);
  return true;
}

static void reset_slot(struct mprof_slot *slot) {
  slot->timing = (struct mprof_timing){0};
  for (struct edge *first = first_edge(slot), *edge = first; edge; edge = next_edge(first, edge))
    edge->shared.gate = (struct mprof_gate){0};
}

void frames_reset(struct thread *thread) {
  gates_arm_all(thread);
  reset_slot(&thread->root_slot);
  for (struct frame *frame = thread->root->next; frame; frame = frame->next) {
    for (uint32_t block = 0; block < frame->function->block_count; block++)
      frame_blocks(frame)[block].gate = (struct mprof_gate){0};
    for (uint32_t call = 0; call < frame->function->call_count; call++)
      reset_slot(&frame_slots(frame)[call]);
    if (frame->trips)
      memset(frame->trips, 0, frame->function->loop_count * sizeof *frame->trips);
    frame->region_entries = 0;
  }
  for (struct frame_site *site = thread->sites; site; site = site->next)
    site->accesses = site->bytes = 0;
}
