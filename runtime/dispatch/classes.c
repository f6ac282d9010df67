#include "runtime/dispatch/classes.h"

#include "runtime/analyses/cache/cache.h"

#include <limits.h>

uint64_t *class_turn_slowly(struct thread *thread, uint64_t start) {
  caches_make_room(caches_of(thread));
  return class_turn_to(thread, caches_of(thread), windows_of(thread), start);
}

void class_isolate_newest(struct thread *thread, uint64_t address) {
  uint64_t *second = &thread->classes.second[class_at(thread, address)];
  if (window_of(thread, *second) != window_of(thread, address))
    window_close(window_of(thread, *second));
  *second = newest_start(*newest_at(thread, address));
}

/* A word that tells nothing still lies in its class, and so leads to no other's window. */
static void forget_lines(struct classes *classes, uint64_t class) {
  classes->newest[class] = classes->second[class] = class * MPROF_WINDOW_SIZE;
}

static void close_class(struct thread *thread, uint64_t class) {
  struct classes *classes = &thread->classes;
  struct windows windows = windows_of(thread);
  if (classes->second[class] & NEWEST_KNOWN) {
    caches_make_room(caches_of(thread));
    class_catch_up(thread, caches_of(thread), windows, class);
  }
  window_close(window_at(windows, classes->newest[class]));
  window_close(window_at(windows, classes->second[class]));
  forget_lines(classes, class);
  classes->is_open[class] = false;
}

void classes_close(struct thread *thread, uint64_t classes) {
  enum { IN_WORD = sizeof(uint64_t) };
  for (uint64_t word = 0, last = class_at(thread, UINT64_MAX) / IN_WORD; word <= last; word++) {
    for (uint64_t left = thread->classes.open_words[word]; left; left &= left - 1) {
      uint64_t class = word * IN_WORD + (uint64_t)__builtin_ctzll(left) / CHAR_BIT;
      if (classes >> class % 64 & 1)
        close_class(thread, class);
    }
  }
}

void classes_restart(struct thread *thread, uint64_t mask, uint64_t windows_in_class) {
  classes_close(thread, UINT64_MAX);
  /* The window of a thread that is off is too wide for the trampolines to close. */
  *window_of(thread, 0) = (struct mprof_window){0};
  thread->shared.window_selector = ~(mask | mask * windows_in_class);
  thread->classes.mask = mask;
  /* Classes that have been in use before were reset as they closed. */
  for (uint64_t last = class_at(thread, UINT64_MAX); last && !thread->classes.second[last]; last--)
    forget_lines(&thread->classes, last);
}
