/* Which lines may have an open window. Addresses fall into classes, each of whole sets of D1, and
 * the two lines that a class used last are sure to be there. A program often alternates between
 * them, which changes nothing but their order. So both have windows, whose stamps tell that order
 * when a third line comes.
 *
 * Each of the two has a word as in cache/newest.h. Without the cache, or where D1 may not keep
 * both, a class has only one window. This is hook-safe code. */
#ifndef RUNTIME_DISPATCH_CLASSES_H
#define RUNTIME_DISPATCH_CLASSES_H

#include "runtime/analyses/cache/newest.h"
#include "runtime/model/windows.h"

/* Two lines of a class that share a window trap as they alternate. More windows take more of the
 * real cache. */
enum { WINDOWS_IN_CLASS = 16 };

ALWAYS_INLINE uint64_t class_at(const struct thread *thread, uint64_t address) {
  return (address & thread->classes.mask) / MPROF_WINDOW_SIZE;
}

ALWAYS_INLINE uint64_t *newest_at(struct thread *thread, uint64_t address) {
  return &thread->classes.newest[class_at(thread, address)];
}

ALWAYS_INLINE struct line_use *line_use_at(struct thread *thread, uint64_t address) {
  return &thread->classes.uses[class_at(thread, address)];
}

/* For a window that is opened without class_turn_to. */
ALWAYS_INLINE void class_note_open(struct thread *thread, uint64_t address) {
  thread->classes.is_open[class_at(thread, address)] = true;
}

struct line_pair {
  uint64_t newest, second;
};

/* Tells D1 if a class's lines have changed places, for which the queue must have room. */
ALWAYS_INLINE struct line_pair class_catch_up(struct thread *thread, struct caches *caches,
                                              struct windows windows, uint64_t class) {
  struct line_pair pair = {thread->classes.newest[class], thread->classes.second[class]};
  if (likely(window_at(windows, pair.second)->stamp <= window_at(windows, pair.newest)->stamp ||
             !(pair.second & NEWEST_KNOWN)))
    return pair;
  caches_append(caches, (struct request){&caches->uncounted, newest_start(pair.second),
                                         simple_form(REQUEST_READ, 1)});
  return (struct line_pair){pair.second, pair.newest};
}

/* Makes the line at `start` its class's newest, and returns where its word is. The queue must have
 * room for a request. If the word is not NEWEST_KNOWN, the caller must open or close the line's
 * window, which may be another's. */
ALWAYS_INLINE uint64_t *class_turn_to(struct thread *thread, struct caches *caches,
                                      struct windows windows, uint64_t start) {
  uint64_t class = class_at(thread, start);
  struct line_pair pair = class_catch_up(thread, caches, windows, class);
  if (newest_start(pair.newest) != start) {
    window_close(window_at(windows, pair.second));
    pair = (struct line_pair){start, pair.newest};
  }
  window_at(windows, pair.second)->stamp = window_at(windows, start)->stamp = 0;
  thread->classes.is_open[class] = true;
  thread->classes.second[class] = pair.second;
  thread->classes.newest[class] = pair.newest;
  return &thread->classes.newest[class];
}

/* The same, for callers that are in no hurry. */
uint64_t *class_turn_slowly(struct thread *thread, uint64_t start);

/* Has the newest line's window close at the next access to any other line of its class. */
void class_isolate_newest(struct thread *thread, uint64_t address);

/* Stamps the window of one of a class's two lines, as a probe would. */
ALWAYS_INLINE void class_note_use(struct thread *thread, struct windows windows, uint64_t address) {
  uint64_t class = class_at(thread, address);
  window_at(windows, thread->classes.newest[class])->stamp = 0;
  window_at(windows, thread->classes.second[class])->stamp = 0;
  window_at(windows, address)->stamp = 1;
}

/* Does as a probe would, for bytes that have none. Returns whether they lie in their window. */
ALWAYS_INLINE bool class_absorbs(struct thread *thread, struct bounds access, bool is_store) {
  struct windows windows = windows_of(thread);
  if (!window_covers(window_at(windows, access.low), access, is_store))
    return false;
  class_note_use(thread, windows, access.low);
  return true;
}

/* Closes the windows of the classes that have a bit, which is repeated for each 64 classes. */
void classes_close(struct thread *thread, uint64_t classes);

/* Closes every window, and chooses the bits of an address that tell its class. */
void classes_restart(struct thread *thread, uint64_t mask, uint64_t windows_in_class);

#endif
