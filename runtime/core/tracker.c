#include "runtime/core/tracker.h"

#include "runtime/core/analysis.h"

enum ending { RUNNING, RETURNING, TAIL_CALLING };

struct activation {
  struct node *node;
  uintptr_t stack_pointer; /* of its function on entry; 0 if that was not seen */
  enum ending ending;
};

static struct activation *activation_at(const struct cook *cook, size_t depth) {
  return (struct activation *)cook->activations.items + depth;
}

static struct activation *top(const struct cook *cook) {
  static struct frame no_frame;
  static struct node no_node = {.frame = &no_frame, .loop = MPROF_NONE};
  static struct activation none = {.node = &no_node};
  return cook->activations.count ? activation_at(cook, cook->activations.count - 1) : &none;
}

static void emit(struct cook *cook, enum event_kind kind, struct node *node, bool is_partial) {
  cook_add(cook, (struct event){.kind = (uint8_t)kind,
                                .flags = is_partial ? EVENT_PARTIAL : 0,
                                .node = node,
                                .cycles = cook->cycles,
                                .clock = cook->clock});
}

static void push(struct cook *cook, struct node *node, uintptr_t stack_pointer, bool is_partial) {
  struct vector *stack = &cook->activations;
  if (node && (stack->count + 1) * sizeof(struct activation) <= stack->bytes) {
    stack->count++;
  } else if (!node || !vector_extend(stack, sizeof(struct activation), 1)) {
    note_loss("entries of functions and loops were not followed, for lack of memory", 1);
    return;
  }
  *top(cook) = (struct activation){node, stack_pointer, RUNNING};
  emit(cook, EVENT_ENTER, node, is_partial);
}

static void pop_to(struct cook *cook, size_t count, bool is_partial) {
  while (cook->activations.count > count) {
    struct node *node = top(cook)->node;
    cook->activations.count--;
    emit(cook, EVENT_LEAVE, node, is_partial);
  }
}

static void pop(struct cook *cook) { pop_to(cook, cook->activations.count - 1, false); }

/* Ends the function that was returning, and those that had handed over to it. */
static void finish_return(struct cook *cook) {
  if (top(cook)->ending != RETURNING)
    return;
  do
    pop(cook);
  while (top(cook)->ending != RUNNING);
}

/* Makes the stack the path from the root to a node, keeping the part of it that is right. */
static void rebuild(struct cook *cook, struct node *node, bool is_partial) {
  if (!node || !node->parent) {
    pop_to(cook, 0, true);
  } else if (node->depth <= cook->activations.count &&
             activation_at(cook, node->depth - 1)->node == node) {
    pop_to(cook, node->depth, true);
    top(cook)->ending = RUNNING;
  } else {
    rebuild(cook, node->parent, true);
    push(cook, node, 0, is_partial);
  }
}

static bool is_activation_of(const struct activation *activation, const struct frame *frame,
                             uintptr_t stack_pointer) {
  /* No function grows its frame by more; beyond it lies another fiber's stack. */
  const uintptr_t largest_growth = 8 << 20;
  return activation->node->frame == frame &&
         (!activation->stack_pointer || activation->stack_pointer - stack_pointer < largest_growth);
}

/* Leaves whatever lies above the frame's innermost activation. */
static void return_to(struct cook *cook, struct frame *frame, uint32_t block, uintptr_t stack_pointer) {
  size_t count = cook->activations.count;
  while (count && !is_activation_of(activation_at(cook, count - 1), frame, stack_pointer))
    count--;
  if (count) {
    pop_to(cook, count, false);
    return;
  }
  struct node *node = frame_node(frame, MPROF_NONE);
  bool begins_region = frame->region && top(cook)->node->frame == frame->parent &&
                       frame->function->calls[frame->call].block < block;
  if (begins_region) {
    push(cook, node, top(cook)->stack_pointer, false);
    return;
  }
  /* Even if the same function is on the stack, that is another fiber's call. */
  rebuild(cook, node ? node->parent : NULL, true);
  push(cook, node, 0, true);
}

static bool encloses(const struct function *function, uint32_t outer, uint32_t loop) {
  while (loop != MPROF_NONE && loop != outer)
    loop = function->loops[loop].parent;
  return loop == outer;
}

static void enter_loops(struct cook *cook, struct frame *frame, uint32_t loop, bool is_partial) {
  if (loop == top(cook)->node->loop || loop == MPROF_NONE || frame_owning_loop(frame, loop) != frame)
    return;
  enter_loops(cook, frame, frame->function->loops[loop].parent, true);
  push(cook, frame_node(frame, loop), top(cook)->stack_pointer, is_partial);
}

/* The frame is on top; puts it in the given loop. */
static void move_within(struct cook *cook, struct frame *frame, uint32_t loop, bool is_header) {
  while (top(cook)->node->frame == frame && !encloses(frame->function, top(cook)->node->loop, loop))
    pop(cook);
  struct activation innermost = *top(cook);
  if (is_header && innermost.node->loop == loop) {
    emit(cook, EVENT_ITERATE, innermost.node, false);
  } else if (is_header && innermost.node->frame == frame && frame_owning_loop(frame, loop) != frame) {
    /* The region outlasts an iteration of the loop in which it began. */
    pop_to(cook, cook->activations.count - 1, true);
    move_within(cook, frame->parent, loop, true);
    push(cook, innermost.node, innermost.stack_pointer, true);
  } else {
    enter_loops(cook, frame, loop, !is_header);
  }
}

static void enter(struct cook *cook, struct frame *frame, uintptr_t stack_pointer) {
  /* Functions that hand over to each other for ever must not pile up. */
  size_t count = cook->activations.count;
  for (; count && activation_at(cook, count - 1)->ending == TAIL_CALLING; count--) {
    if (activation_at(cook, count - 1)->node->frame == frame) {
      pop_to(cook, count - 1, false);
      break;
    }
  }
  struct node *node = frame_node(frame, MPROF_NONE);
  if (!cook->activations.count && node)
    rebuild(cook, node->parent, true);
  push(cook, node, stack_pointer, false);
}

/* A region ends with its function. */
static void mark_ending(struct cook *cook, enum ending ending) {
  for (size_t count = cook->activations.count; count; count--) {
    struct activation *activation = activation_at(cook, count - 1);
    activation->ending = ending;
    if (activation->node->loop == MPROF_NONE && !activation->node->frame->region)
      break;
  }
}

void tracker_arrive(struct cook *cook, struct frame *frame, uint32_t block, uintptr_t stack_pointer) {
  const struct mprof_block *row = &frame->function->blocks[block];
  finish_return(cook);
  if (block == 0)
    enter(cook, frame, stack_pointer);
  else if (row->flags & MPROF_BLOCK_RESUMES || top(cook)->node->frame != frame)
    return_to(cook, frame, block, stack_pointer);
  move_within(cook, frame, row->loop, row->flags & MPROF_BLOCK_HEADER);
  if (row->flags & (MPROF_BLOCK_RETURNS | MPROF_BLOCK_TAIL_CALLS))
    mark_ending(cook, row->flags & MPROF_BLOCK_TAIL_CALLS ? TAIL_CALLING : RETURNING);
}

struct node *tracker_innermost_loop(const struct cook *cook) {
  return top(cook)->node->loop == MPROF_NONE ? NULL : top(cook)->node;
}

void tracker_unwind(struct cook *cook, bool is_partial) {
  finish_return(cook);
  pop_to(cook, 0, is_partial);
}
