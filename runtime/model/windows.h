/* Opening and closing a thread's windows. This is hook-safe code. */
#ifndef RUNTIME_MODEL_WINDOWS_H
#define RUNTIME_MODEL_WINDOWS_H

#include "runtime/model/thread.h"
#include "support/bounds.h"
#include "support/compiler.h"

/* The memory below a thread that they take. */
enum { WINDOWS_SIZE = MPROF_WINDOW_COUNT * sizeof(struct mprof_window) };

/* No program has an address from here on. */
#define BEYOND_ADDRESSES (UINT64_C(1) << 63)

#define EVERY_ADDRESS ((struct bounds){0, BEYOND_ADDRESSES})
#define NO_ADDRESS ((struct bounds){0, 0})

/* A copy of what selects a window, which no store to one can change. */
struct windows {
  char *end;
  uint64_t selector;
};

ALWAYS_INLINE struct windows windows_of(struct thread *thread) {
  return (struct windows){(char *)thread, thread->shared.window_selector};
}

ALWAYS_INLINE struct mprof_window *window_at(struct windows windows, uint64_t address) {
  return (struct mprof_window *)(windows.end + (int64_t)(address | windows.selector) + 1) - 1;
}

ALWAYS_INLINE struct mprof_window *window_of(struct thread *thread, uint64_t address) {
  return window_at(windows_of(thread), address);
}

ALWAYS_INLINE bool window_covers(const struct mprof_window *window, struct bounds access,
                                 bool is_store) {
  const struct mprof_pane *pane = &window->panes[is_store];
  return access.low >= pane->low && access.high - pane->low <= pane->limit_of_1;
}

/* For a `size` of at least 8. */
ALWAYS_INLINE void pane_open_wide(struct mprof_window *window, bool is_store, uint64_t low,
                                  uint64_t size) {
  window->panes[is_store] = (struct mprof_pane){low, size, size + 1 - 8};
  if (!is_store)
    window->load_limit_of_4 = size + 1 - 4;
}

ALWAYS_INLINE void pane_open(struct mprof_window *window, bool is_store, struct bounds open) {
  uint64_t size = max_u64(open.low, open.high) - open.low;
  window->panes[is_store] = (struct mprof_pane){open.low, size, max_u64(size + 1, 8) - 8};
  if (!is_store)
    window->load_limit_of_4 = max_u64(size + 1, 4) - 4;
}

ALWAYS_INLINE void pane_close(struct mprof_window *window, bool is_store) {
  window->panes[is_store].low = BEYOND_ADDRESSES;
}

ALWAYS_INLINE void window_open(struct mprof_window *window, struct bounds loads,
                               struct bounds stores) {
  pane_open(window, false, loads);
  pane_open(window, true, stores);
}

ALWAYS_INLINE void window_close(struct mprof_window *window) {
  pane_close(window, false);
  pane_close(window, true);
}

#endif
