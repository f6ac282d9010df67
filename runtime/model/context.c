#include "runtime/model/context.h"

#include "runtime/model/frames.h"
#include "runtime/model/gate.h"

#include <string.h>

struct state_layout state_layout;

uint64_t frame_block_count(const struct frame *frame, uint32_t block) {
  return gate_count(&frame_blocks(frame)[block].gate);
}

uint64_t frame_unseen_count(const struct frame *frame, uint32_t call) {
  const struct mprof_call *row = &frame->function->calls[call];
  uint64_t count = frame_block_count(frame, row->block);
  struct edge *first = first_edge(&frame_slots(frame)[call]);
  for (struct edge *edge = first; edge && count; edge = next_edge(first, edge)) {
    const struct function *callee = edge->shared.callee;
    if (!row->callee)
      count -= min_u64(count, gate_count(&edge->shared.gate));
    else if (!strcmp(callee->name, function_string(frame->function, row->callee)))
      count = 0; /* any other callee of a direct call is a callback */
  }
  return count;
}

static uint32_t loop_of_call(const struct frame *frame, uint32_t call) {
  return call == MPROF_NONE ? MPROF_NONE
                            : frame->function->blocks[frame->function->calls[call].block].loop;
}

struct frame *frame_owning_loop(struct frame *frame, uint32_t loop) {
  if (!frame->region)
    return frame;
  for (uint32_t outer = loop_of_call(frame->parent, frame->call); outer != MPROF_NONE;
       outer = frame->function->loops[outer].parent)
    if (outer == loop)
      return frame_owning_loop(frame->parent, loop);
  return frame;
}

/* Where a frame keeps the node of a loop; NULL without memory. */
static struct node **node_cell(struct frame *frame, uint32_t loop) {
  size_t count = 1 + (frame->function ? frame->function->loop_count : 0);
  if (!frame->nodes)
    frame->nodes = arena_allocate(&frame->thread->arena, count * sizeof(struct node *));
  if (!frame->nodes)
    return NULL;
  bool is_own_loop = loop != MPROF_NONE && frame_owning_loop(frame, loop) == frame;
  return &frame->nodes[is_own_loop ? 1 + loop : 0];
}

struct node *frame_node(struct frame *frame, uint32_t loop) {
  DEBUG_CHECK(thread_is_locked(frame->thread));
  struct node **cell = node_cell(frame, loop);
  if (!cell || *cell)
    return cell ? *cell : NULL;
  bool is_loop = cell != frame->nodes;
  struct node *parent = NULL;
  if (is_loop)
    parent = frame_node(frame, frame->function->loops[loop].parent);
  else if (frame->parent)
    parent = frame_node(frame->parent, loop_of_call(frame->parent, frame->call));
  struct thread *thread = frame->thread;
  struct node *node =
      parent || !frame->function ? arena_allocate(&thread->arena, state_layout.node_size) : NULL;
  if (!node)
    return NULL;
  *node = (struct node){.parent = parent,
                        .frame = frame,
                        .loop = is_loop ? loop : MPROF_NONE,
                        .number = thread->nodes ? thread->nodes->number + 1 : 1,
                        .depth = parent ? parent->depth + 1 : 0,
                        .next = thread->nodes};
  return *cell = thread->nodes = node;
}

void context_add_site(struct frame *frame, uint32_t site_index) {
  DEBUG_CHECK(is_in_task());
  struct thread *thread = frame->thread;
  const struct mprof_site *row = &frame->function->sites[site_index];
  bool wants_node = state_layout.sites_have_nodes;
  struct node *node =
      wants_node ? frame_node(frame, frame->function->blocks[row->block].loop) : NULL;
  struct frame_site *site =
      node || !wants_node ? arena_allocate(&thread->arena, state_layout.site_size) : NULL;
  if (!site) {
    note_loss("accesses were not analysed, for lack of memory; raise MEMPROF_MEMORY_LIMIT", 1);
    return;
  }
  const uint32_t shape_flags =
      MPROF_SITE_RANGE | MPROF_SITE_DYNAMIC | MPROF_SITE_LANES | MPROF_SITE_FS | MPROF_SITE_GS;
  *site = (struct frame_site){.info = row,
                              .frame = frame,
                              .node = node,
                              .next = thread->sites,
                              .misses.site = site,
                              .ticks_ahead = site_ticks_ahead(frame->function, site_index),
                              .is_store = row->kind == MPROF_SITE_STORE,
                              .is_plain_range = (row->flags & shape_flags) ==
                                                (MPROF_SITE_RANGE | MPROF_SITE_DYNAMIC),
                              .site_number = frame->function->first_site + site_index};
  frame->sites[site_index] = thread->sites = site;
}
