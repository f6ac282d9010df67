/* The fast path of the cache and footprint analyses. An access that traps is dealt with here, and
 * then gets a window of addresses in which neither analysis would have more to do. When some
 * analysis wants every access no window is opened, and those two consume events like the rest.
 * This is lean code. */
#ifndef RUNTIME_CORE_WINDOWS_H
#define RUNTIME_CORE_WINDOWS_H

#include "runtime/cache/shape.h"
#include "runtime/core/analyses.h"
#include "runtime/core/thread.h"

/* A range is one access for each line of the first data level. */
extern uint64_t range_piece_size;

static inline uint64_t range_pieces(uint64_t address, uint64_t size) {
  int shift = __builtin_ctzll(range_piece_size);
  return ((address + size - 1) >> shift) - (address >> shift) + 1;
}

/* Whether a site's access of this size is cut into such pieces. */
static inline bool is_cut_into_pieces(const struct mprof_site *site, uint64_t size) {
  return site->flags & MPROF_SITE_RANGE || size > MPROF_LARGEST_INLINE_ACCESS;
}

/* The word of a window's `kept` that is its class's in cache/newest.h. */
enum { WINDOW_NEWEST };

ALWAYS_INLINE struct mprof_window *window_of(struct thread *thread, uint64_t address) {
  return (struct mprof_window *)((char *)thread->shared.windows +
                                 (address & thread->shared.window_mask));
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

ALWAYS_INLINE struct mprof_bounds overlap(struct mprof_bounds a, struct mprof_bounds b) {
  return (struct mprof_bounds){max_u64(a.low, b.low), min_u64(a.high, b.high)};
}

ALWAYS_INLINE bool is_marking(const struct thread *thread) {
  return thread->mode == MODE_ON && analysis_is_running(ANALYSIS_FOOTPRINT);
}

void windows_start(void);
/* Closes every window, before the thread changes to a mode. */
void windows_switch(struct thread *thread, enum mode mode);

/* One access, or a range. */
void windows_access(struct thread *thread, struct frame *frame, uint32_t site, uint64_t address,
                    uint64_t size);
/* A whole loop. */
void windows_stream(struct thread *thread, struct frame *frame, const struct mprof_block *block,
                    const struct mprof_streams *streams);

#endif
