/* The fast path of the cache and footprint analyses. An access that traps is dealt with here, and
 * then gets a window of addresses in which neither analysis would have more to do. When some
 * analysis wants every access no window is opened, and those two consume events like the rest.
 * This is hook-safe code. */
#ifndef RUNTIME_DISPATCH_WINDOWS_H
#define RUNTIME_DISPATCH_WINDOWS_H

#include "runtime/events/analysis.h"
#include "runtime/model/thread.h"
#include "support/compiler.h"

/* The words of a window's `kept`: its class's word in cache/newest.h; and if that line is watched,
 * the units that have been used since it became the newest, and the traps that found no more. The
 * last is the start of the watched line that is hottest, plus its lead over any other. */
enum { WINDOW_NEWEST, WINDOW_USED, WINDOW_IDLE_TRAPS, WINDOW_HOT };

ALWAYS_INLINE struct mprof_window *window_of(struct thread *thread, uint64_t address) {
  return (struct mprof_window *)((char *)thread->shared.windows +
                                 (address & thread->shared.window_mask));
}

ALWAYS_INLINE bool window_covers(struct thread *thread, uint64_t address, uint64_t end,
                                 bool is_store) {
  const struct mprof_bounds *open = &window_of(thread, address)->bounds[is_store];
  return address >= open->low && end <= open->high;
}

/* A watched line is hot if it has been used again at once, and has hit, as many times in a row as a
 * line has bytes. It has no more to tell, and is left alone until a census finds otherwise. */
ALWAYS_INLINE bool line_is_hot(struct thread *thread, uint64_t start) {
  return window_of(thread, start)->kept[WINDOW_HOT] == start + settings.line_size - 1;
}

static inline void window_note_heat(struct thread *thread, uint64_t address, bool is_hot) {
  uint64_t *hot = &window_of(thread, address)->kept[WINDOW_HOT];
  uint64_t start = address & -settings.line_size, lead = *hot & (settings.line_size - 1);
  if (*hot - lead == start)
    *hot = is_hot ? start + min_u64(lead + 1, settings.line_size - 1) : start;
  else if (is_hot)
    *hot = lead ? *hot - 1 : start;
}

/* Lets it be found when windows must be closed. */
ALWAYS_INLINE void window_set_open(struct thread *thread, const struct mprof_window *window) {
  thread->windows.is_open[(size_t)(window - thread->shared.windows)] = true;
}

ALWAYS_INLINE void window_open(struct thread *thread, struct mprof_window *window,
                               struct mprof_bounds loads, struct mprof_bounds stores) {
  window_set_open(thread, window);
  window->bounds[0] = loads;
  window->bounds[1] = stores;
}

ALWAYS_INLINE void window_close(struct mprof_window *window) {
  window->bounds[0].high = window->bounds[1].high = window->kept[WINDOW_NEWEST] = 0;
}

ALWAYS_INLINE struct mprof_bounds overlap(struct mprof_bounds a, struct mprof_bounds b) {
  return (struct mprof_bounds){max_u64(a.low, b.low), min_u64(a.high, b.high)};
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
