#include "runtime/core/tracker.h"

#include "runtime/core/analysis.h"

static struct activation outside = {.loop = MPROF_NONE};

static struct activation *activation_at(const struct cook *cook, size_t depth) {
  return (struct activation *)cook->activations.items + depth;
}

void tracker_start(struct cook *cook) { cook->top = &outside; }

static inline void emit(struct cook *cook, enum event_kind kind, struct node *node,
                        bool is_partial) {
  cook_add(cook, (struct event){.kind = (uint8_t)kind,
                                .flags = is_partial ? EVENT_PARTIAL : 0,
                                .node = node,
                                .cycles = cook->cycles,
                                .clock = cook->clock});
}

static inline void push(struct cook *cook, struct node *node, uintptr_t stack_pointer,
                        bool is_partial) {
  struct vector *stack = &cook->activations;
  if (node && (stack->count + 1) * sizeof(struct activation) <= stack->bytes) {
    stack->count++;
  } else if (!node || !vector_extend(stack, sizeof(struct activation), 1)) {
    note_loss("entries of functions and loops were not followed, for lack of memory", 1);
    return;
  }
  cook->top = activation_at(cook, stack->count - 1);
  *cook->top = (struct activation){node, node->frame, node->loop, RUNNING, stack_pointer, 0, 0};
  emit(cook, EVENT_ENTER, node, is_partial);
}

static inline void pop(struct cook *cook, bool is_partial) {
  struct node *node = cook->top->node;
  cook->top = --cook->activations.count ? cook->top - 1 : &outside;
  emit(cook, EVENT_LEAVE, node, is_partial);
}

static void pop_to(struct cook *cook, size_t count, bool is_partial) {
  while (cook->activations.count > count)
    pop(cook, is_partial);
}

static inline struct node *node_of(struct frame *frame, uint32_t loop) {
  struct node *node = frame->nodes && !frame->region ? frame->nodes[(uint32_t)(loop + 1)] : NULL;
  return __builtin_expect(node != NULL, 1) ? node : frame_node(frame, loop);
}

/* Ends the function that was returning, and those that had handed over to it. */
static inline void finish_return(struct cook *cook) {
  if (cook->top->ending != RETURNING)
    return;
  do
    pop(cook, false);
  while (cook->top->ending != RUNNING);
}

/* Makes the stack the path from the root to a node, keeping the part of it that is right. */
static void rebuild(struct cook *cook, struct node *node, bool is_partial) {
  if (!node || !node->parent) {
    pop_to(cook, 0, true);
  } else if (node->depth <= cook->activations.count &&
             activation_at(cook, node->depth - 1)->node == node) {
    pop_to(cook, node->depth, true);
    cook->top->ending = RUNNING;
  } else {
    rebuild(cook, node->parent, true);
    push(cook, node, 0, is_partial);
  }
}

static bool is_activation_of(const struct activation *activation, const struct frame *frame,
                             uintptr_t stack_pointer) {
  /* No function grows its frame by more; beyond it lies another fiber's stack. */
  const uintptr_t largest_growth = 8 << 20;
  return activation->frame == frame &&
         (!activation->stack_pointer || activation->stack_pointer - stack_pointer < largest_growth);
}

/* Leaves whatever lies above the frame's innermost activation. */
__attribute__((noinline)) static void return_to(struct cook *cook, struct frame *frame,
                                                uint32_t block, uintptr_t stack_pointer) {
  size_t count = cook->activations.count;
  while (count && !is_activation_of(activation_at(cook, count - 1), frame, stack_pointer))
    count--;
  if (count) {
    pop_to(cook, count, false);
    return;
  }
  struct node *node = node_of(frame, MPROF_NONE);
  bool begins_region = frame->region && cook->top->frame == frame->parent &&
                       frame->function->calls[frame->call].block < block;
  if (begins_region) {
    push(cook, node, cook->top->stack_pointer, false);
    return;
  }
  /* Even if the same function is on the stack, that is another fiber's call. */
  rebuild(cook, node ? node->parent : NULL, true);
  push(cook, node, 0, true);
}

static inline bool encloses(const struct function *function, uint32_t outer, uint32_t loop) {
  while (loop != MPROF_NONE && loop != outer)
    loop = function->loops[loop].parent;
  return loop == outer;
}

static void enter_loops(struct cook *cook, struct frame *frame, uint32_t loop, bool is_partial) {
  if (loop == cook->top->loop || loop == MPROF_NONE || frame_owning_loop(frame, loop) != frame)
    return;
  enter_loops(cook, frame, frame->function->loops[loop].parent, true);
  push(cook, frame_node(frame, loop), cook->top->stack_pointer, is_partial);
}

/* The frame is on top; puts it in the given loop. */
static void move_within(struct cook *cook, struct frame *frame, uint32_t loop, bool is_header) {
  while (cook->top->frame == frame && !encloses(frame->function, cook->top->loop, loop))
    pop(cook, false);
  struct activation innermost = *cook->top;
  if (is_header && innermost.loop == loop) {
    emit(cook, EVENT_ITERATE, innermost.node, false);
  } else if (is_header && innermost.frame == frame && frame_owning_loop(frame, loop) != frame) {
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
    if (activation_at(cook, count - 1)->frame == frame) {
      pop_to(cook, count - 1, false);
      break;
    }
  }
  struct node *node = node_of(frame, MPROF_NONE);
  if (!cook->activations.count && node)
    rebuild(cook, node->parent, true);
  push(cook, node, stack_pointer, false);
}

/* A region ends with its function. */
static void mark_ending(struct cook *cook, enum ending ending) {
  for (size_t count = cook->activations.count; count; count--) {
    struct activation *activation = activation_at(cook, count - 1);
    activation->ending = ending;
    activation->header = 0;
    if (activation->loop == MPROF_NONE && !activation->frame->region)
      break;
  }
}

/* As move_within, with the commonest moves first. */
static inline void move(struct cook *cook, struct frame *frame, const struct mprof_block *row) {
  const struct activation *top = cook->top;
  const struct mprof_loop *loops = frame->function->loops;
  bool is_header = row->flags & MPROF_BLOCK_HEADER;
  if (top->frame == frame && !frame->region) {
    if (top->loop != row->loop && top->loop != MPROF_NONE && loops[top->loop].parent == row->loop) {
      pop(cook, false);
      top = cook->top;
    }
    if (top->frame == frame && top->loop == row->loop) {
      if (is_header)
        emit(cook, EVENT_ITERATE, top->node, false);
      return;
    }
    if (top->frame == frame && is_header && loops[row->loop].parent == top->loop) {
      push(cook, node_of(frame, row->loop), top->stack_pointer, false);
      return;
    }
  }
  move_within(cook, frame, row->loop, is_header);
}

void tracker_arrive(struct cook *cook, const struct record *record) {
  struct frame *frame = frame_of_cells(record->subject);
  uint32_t block = (uint32_t)record->word;
  uintptr_t stack_pointer = record->address;
  const struct mprof_block *row = &frame->function->blocks[block];
  cook->clock =
      record->clock + row->site_count - (uint64_t)row->instructions * MPROF_TICKS_PER_INSTRUCTION;
  finish_return(cook);
  if (block == 0)
    enter(cook, frame, stack_pointer);
  else if (row->flags & MPROF_BLOCK_RESUMES ? !is_activation_of(cook->top, frame, stack_pointer)
                                            : cook->top->frame != frame)
    return_to(cook, frame, block, stack_pointer);
  move(cook, frame, row);
  if ((row->flags & (MPROF_BLOCK_HEADER | MPROF_BLOCK_RESUMES)) == MPROF_BLOCK_HEADER &&
      cook->top->frame == frame && cook->top->loop == row->loop) {
    cook->top->header = record->word;
    cook->top->lead = record->clock - cook->clock;
  }
  if (row->flags & (MPROF_BLOCK_RETURNS | MPROF_BLOCK_TAIL_CALLS))
    mark_ending(cook, row->flags & MPROF_BLOCK_TAIL_CALLS ? TAIL_CALLING : RETURNING);
}

struct node *tracker_innermost_loop(const struct cook *cook) {
  return cook->top->loop == MPROF_NONE ? NULL : cook->top->node;
}

void tracker_unwind(struct cook *cook, bool is_partial) {
  finish_return(cook);
  pop_to(cook, 0, is_partial);
}
