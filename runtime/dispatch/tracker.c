#include "runtime/dispatch/tracker.h"

#include "runtime/events/analysis.h"
#include "support/compiler.h"

static struct activation outside = {.loop = MPROF_NONE};

static struct activation *activation_at(const struct decoder *decoder, size_t depth) {
  return (struct activation *)decoder->activations.items + depth;
}

void tracker_start(struct decoder *decoder) { decoder->top = &outside; }

static inline void emit(struct decoder *decoder, enum event_kind kind, struct node *node,
                        bool is_partial) {
  decoder_add(decoder, (struct event){.kind = (uint8_t)kind,
                                      .is_partial = is_partial,
                                      .node = node,
                                      .cycles = decoder->cycles,
                                      .clock = decoder->clock});
}

static inline void emit_entry_or_exit(struct decoder *decoder, enum event_kind kind,
                                      bool is_partial) {
  if (decoder->top->loop != MPROF_NONE || analyses_want(WANTS_CALLS))
    emit(decoder, kind, decoder->top->node, is_partial);
}

ALWAYS_INLINE bool has_room(const struct decoder *decoder) {
  const struct vector *stack = &decoder->activations;
  return (stack->count + 1) * sizeof(struct activation) <= stack->bytes;
}

static inline void push(struct decoder *decoder, struct node *node, uintptr_t stack_pointer,
                        bool is_partial) {
  struct vector *stack = &decoder->activations;
  if (node && has_room(decoder)) {
    stack->count++;
  } else if (!node || !vector_extend(stack, sizeof(struct activation), 1)) {
    note_loss("entries of functions and loops were not followed, for lack of memory", 1);
    return;
  }
  decoder->top = activation_at(decoder, stack->count - 1);
  *decoder->top = (struct activation){node, node->frame, node->loop, RUNNING, stack_pointer, 0, 0};
  emit_entry_or_exit(decoder, EVENT_ENTER, is_partial);
}

static inline void pop(struct decoder *decoder, bool is_partial) {
  emit_entry_or_exit(decoder, EVENT_LEAVE, is_partial);
  decoder->top = --decoder->activations.count ? decoder->top - 1 : &outside;
}

static void pop_to(struct decoder *decoder, size_t count, bool is_partial) {
  while (decoder->activations.count > count)
    pop(decoder, is_partial);
}

static inline struct node *node_of(struct frame *frame, uint32_t loop) {
  struct node *node = frame->nodes && !frame->region ? frame->nodes[(uint32_t)(loop + 1)] : NULL;
  return __builtin_expect(node != NULL, 1) ? node : frame_node(frame, loop);
}

/* Ends the function that was returning, and those that had handed over to it. */
static inline void finish_return(struct decoder *decoder) {
  if (decoder->top->ending != RETURNING)
    return;
  do
    pop(decoder, false);
  while (decoder->top->ending != RUNNING);
}

/* Makes the stack the path from the root to a node, keeping the part of it that is right. */
static void rebuild(struct decoder *decoder, struct node *node, bool is_partial) {
  if (!node || !node->parent) {
    pop_to(decoder, 0, true);
  } else if (node->depth <= decoder->activations.count &&
             activation_at(decoder, node->depth - 1)->node == node) {
    pop_to(decoder, node->depth, true);
    decoder->top->ending = RUNNING;
  } else {
    rebuild(decoder, node->parent, true);
    push(decoder, node, 0, is_partial);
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
__attribute__((noinline)) static void return_to(struct decoder *decoder, struct frame *frame,
                                                uint32_t block, uintptr_t stack_pointer) {
  size_t count = decoder->activations.count;
  while (count && !is_activation_of(activation_at(decoder, count - 1), frame, stack_pointer))
    count--;
  if (count) {
    pop_to(decoder, count, false);
    return;
  }
  struct node *node = node_of(frame, MPROF_NONE);
  bool begins_region = frame->region && decoder->top->frame == frame->parent &&
                       frame->function->calls[frame->call].block < block;
  if (begins_region) {
    push(decoder, node, decoder->top->stack_pointer, false);
    return;
  }
  /* Even if the same function is on the stack, that is another fiber's call. */
  rebuild(decoder, node ? node->parent : NULL, true);
  push(decoder, node, 0, true);
}

static inline bool encloses(const struct function *function, uint32_t outer, uint32_t loop) {
  while (loop != MPROF_NONE && loop != outer)
    loop = function->loops[loop].parent;
  return loop == outer;
}

static void enter_loops(struct decoder *decoder, struct frame *frame, uint32_t loop,
                        bool is_partial) {
  if (loop == decoder->top->loop || loop == MPROF_NONE || frame_owning_loop(frame, loop) != frame)
    return;
  enter_loops(decoder, frame, frame->function->loops[loop].parent, true);
  push(decoder, frame_node(frame, loop), decoder->top->stack_pointer, is_partial);
}

/* The frame is on top; puts it in the given loop. */
static void move_within(struct decoder *decoder, struct frame *frame, uint32_t loop,
                        bool is_header) {
  while (decoder->top->frame == frame && !encloses(frame->function, decoder->top->loop, loop))
    pop(decoder, false);
  struct activation innermost = *decoder->top;
  if (is_header && innermost.loop == loop) {
    emit(decoder, EVENT_ITERATE, innermost.node, false);
  } else if (is_header && innermost.frame == frame && frame_owning_loop(frame, loop) != frame) {
    /* The region outlasts an iteration of the loop in which it began. */
    pop_to(decoder, decoder->activations.count - 1, true);
    move_within(decoder, frame->parent, loop, true);
    push(decoder, innermost.node, innermost.stack_pointer, true);
  } else {
    enter_loops(decoder, frame, loop, !is_header);
  }
}

static void enter(struct decoder *decoder, struct frame *frame, uintptr_t stack_pointer) {
  /* Functions that hand over to each other for ever must not pile up. */
  size_t count = decoder->activations.count;
  for (; count && activation_at(decoder, count - 1)->ending == TAIL_CALLING; count--) {
    if (activation_at(decoder, count - 1)->frame == frame) {
      pop_to(decoder, count - 1, false);
      break;
    }
  }
  struct node *node = node_of(frame, MPROF_NONE);
  if (!decoder->activations.count && node)
    rebuild(decoder, node->parent, true);
  push(decoder, node, stack_pointer, false);
}

/* A region ends with its function. */
static void mark_ending(struct decoder *decoder, enum ending ending) {
  for (size_t count = decoder->activations.count; count; count--) {
    struct activation *activation = activation_at(decoder, count - 1);
    activation->ending = ending;
    activation->header = 0;
    if (activation->loop == MPROF_NONE && !activation->frame->region)
      break;
  }
}

/* As move_within, with the commonest moves first. */
static inline void move(struct decoder *decoder, struct frame *frame,
                        const struct mprof_block *row) {
  const struct activation *top = decoder->top;
  const struct mprof_loop *loops = frame->function->loops;
  bool is_header = row->flags & MPROF_BLOCK_HEADER;
  if (top->frame == frame && !frame->region) {
    if (top->loop != row->loop && top->loop != MPROF_NONE && loops[top->loop].parent == row->loop) {
      pop(decoder, false);
      top = decoder->top;
    }
    if (top->frame == frame && top->loop == row->loop) {
      if (is_header)
        emit(decoder, EVENT_ITERATE, top->node, false);
      return;
    }
    if (top->frame == frame && is_header && loops[row->loop].parent == top->loop) {
      push(decoder, node_of(frame, row->loop), top->stack_pointer, false);
      return;
    }
  }
  move_within(decoder, frame, row->loop, is_header);
}

void tracker_arrive(struct decoder *decoder, const struct record *record) {
  struct frame *frame = frame_of_cells(record->subject);
  uint32_t block = (uint32_t)record->word;
  uintptr_t stack_pointer = record->address;
  const struct mprof_block *row = &frame->function->blocks[block];
  decoder->clock = record->clock - (uint64_t)row->instructions * MPROF_TICKS_PER_INSTRUCTION;
  finish_return(decoder);
  if (block == 0)
    enter(decoder, frame, stack_pointer);
  else if (row->flags & MPROF_BLOCK_RESUMES ? !is_activation_of(decoder->top, frame, stack_pointer)
                                            : decoder->top->frame != frame)
    return_to(decoder, frame, block, stack_pointer);
  move(decoder, frame, row);
  if ((row->flags & (MPROF_BLOCK_HEADER | MPROF_BLOCK_RESUMES)) == MPROF_BLOCK_HEADER &&
      decoder->top->frame == frame && decoder->top->loop == row->loop) {
    decoder->top->header = record->word;
    decoder->top->lead = record->clock - decoder->clock;
  }
  if (row->flags & (MPROF_BLOCK_RETURNS | MPROF_BLOCK_TAIL_CALLS))
    mark_ending(decoder, row->flags & MPROF_BLOCK_TAIL_CALLS ? TAIL_CALLING : RETURNING);
}

struct node *tracker_innermost_loop(const struct decoder *decoder) {
  return decoder->top->loop == MPROF_NONE ? NULL : decoder->top->node;
}

void tracker_unwind(struct decoder *decoder, bool is_partial) {
  finish_return(decoder);
  pop_to(decoder, 0, is_partial);
}
