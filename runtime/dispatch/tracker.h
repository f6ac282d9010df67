/* Follows a thread through the tree, and makes the entries, iterations and exits that analyses see.
 *
 * It never assumes that calls return. Each block says where it is, and the stack of activations is
 * brought into line with that, which heals exceptions, longjmp, fibers and a start in mid-run. */
#ifndef RUNTIME_DISPATCH_TRACKER_H
#define RUNTIME_DISPATCH_TRACKER_H

#include "runtime/dispatch/decoder.h"

enum ending { RUNNING, RETURNING, TAIL_CALLING };

struct activation {
  struct node *node;
  struct frame *frame; /* this and `loop` are the node's */
  uint32_t loop;
  enum ending ending;
  uintptr_t stack_pointer; /* of its function on entry; 0 if that was not seen */
  /* Once a loop has met its header: the record's word, and by how much its clock is ahead. */
  uint64_t header, lead;
};

/* Whether a record, which is not of an access, only begins another pass of the innermost loop. */
static inline bool tracker_is_repeat(const struct decoder *decoder, const struct record *record) {
  return record->word == decoder->top->header &&
         frame_of_cells(record->subject) == decoder->top->frame;
}

static inline void tracker_repeat(struct decoder *decoder, const struct record *record) {
  decoder->clock = record->clock - decoder->top->lead;
  decoder_add(decoder, (struct event){.kind = EVENT_ITERATE,
                                      .node = decoder->top->node,
                                      .cycles = decoder->cycles,
                                      .clock = decoder->clock});
}

void tracker_start(struct decoder *decoder);
/* A block is about to run. The stack pointer tells recursive calls apart. */
void tracker_arrive(struct decoder *decoder, const struct record *record);
/* NULL unless the thread is directly in a loop. */
struct node *tracker_innermost_loop(const struct decoder *decoder);
void tracker_unwind(struct decoder *decoder, bool is_partial);

#endif
