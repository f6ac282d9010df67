/* The fast path of the cache and footprint analyses. An access that traps is dealt with here, and
 * then gets a window of addresses in which neither analysis would have more to do. When some
 * analysis wants every access no window is opened, and those two consume events like the rest.
 * This is hook-safe code. */
#ifndef RUNTIME_DISPATCH_WINDOWS_H
#define RUNTIME_DISPATCH_WINDOWS_H

#include "runtime/dispatch/classes.h"
#include "runtime/events/analysis.h"

/* A watched line is hot if it has been used again at once, and has hit, as many times in a row as a
 * line has bytes. It has no more to tell, and is left alone until a census finds otherwise. */
ALWAYS_INLINE bool line_is_hot(struct thread *thread, uint64_t start) {
  return line_use_at(thread, start)->hottest == start + settings.line_size - 1;
}

static inline void window_note_heat(struct thread *thread, uint64_t address, bool is_hot) {
  uint64_t *hot = &line_use_at(thread, address)->hottest;
  uint64_t start = address & -settings.line_size, lead = *hot & (settings.line_size - 1);
  if (*hot - lead == start)
    *hot = is_hot ? start + min_u64(lead + 1, settings.line_size - 1) : start;
  else if (is_hot)
    *hot = lead ? *hot - 1 : start;
}

ALWAYS_INLINE bool is_marking(const struct thread *thread) {
  return thread->mode == MODE_ON && analysis_is_running(ANALYSIS_FOOTPRINT);
}

/* For a thread that is off, and so has one window. */
void windows_open_all(struct thread *thread);
/* Closes every window, before the thread changes to a mode. */
void windows_switch(struct thread *thread, enum mode mode);

/* One access, or a range. */
void windows_access(struct thread *thread, struct frame *frame, uint32_t site, uint64_t address,
                    uint64_t size);
/* A whole loop. */
void windows_stream(struct thread *thread, struct frame *frame, const struct mprof_block *block,
                    const struct mprof_streams *streams);

#endif
