/* The calls that instrumented code has in progress. */
#ifndef RUNTIME_TALLY_CALLERS_H
#define RUNTIME_TALLY_CALLERS_H

#include "memprof/library.h"
#include "runtime/model/thread.h"

struct caller {
  struct frame *frame; /* NULL if there is none */
  uint32_t call;
};

static inline struct caller current_caller(const struct thread *thread) {
  const struct mprof_slot *slot = thread->shared.slot;
  struct frame *frame = slot->owner;
  if (!frame || !frame->function)
    return (struct caller){0};
  return (struct caller){frame, (uint32_t)(slot - frame_slots(frame))};
}

static inline unsigned caller_traits(struct caller caller) {
  if (!caller.frame || !caller.frame->function || caller.call == MPROF_NONE)
    return 0;
  return library_traits(caller.frame->function->calls[caller.call].model);
}

/* Whether a frame works for the program's own version of a function with one of these traits, as
 * when its operator new calls malloc. The outer call is the one that counts. */
static inline bool frame_serves(struct frame *frame, unsigned traits) {
  enum { DEEPEST_HELPER = 8, IS_KNOWN = 1 << 15 };
  if (frame && !frame->serves) {
    const struct frame *helper = frame;
    frame->serves = IS_KNOWN;
    for (int depth = 0; helper && depth < DEEPEST_HELPER; helper = helper->parent, depth++)
      frame->serves |= caller_traits((struct caller){helper->parent, helper->call});
  }
  return frame && frame->serves & traits;
}

#endif
