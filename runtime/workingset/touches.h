/* The distinct units that one thread touches in each of its open entries.
 *
 * Time ticks when an entry or a step of the timeline begins, and each unit remembers when it was
 * last read and written. A touch is news to exactly those entries that began after the previous
 * one. Rather than visit them all, it adds one to the innermost entry and takes one from the
 * innermost that already had the unit; an entry that ends hands its balance to its parent. */
#ifndef RUNTIME_WORKINGSET_TOUCHES_H
#define RUNTIME_WORKINGSET_TOUCHES_H

#include "runtime/workingset/timeline.h"
#include "support/shadow.h"

struct unit_times {
  uint32_t last[2]; /* read, then written; 0 for never */
};

struct entry {
  uint32_t began;
  bool partial, counted;
  struct node *node;
  uint64_t balance[TOUCH_KINDS]; /* modulo 2^64 */
};

/* The stack has two entries at the bottom: all that came before the thread, and the thread. */
enum { ENTRY_BEFORE, ENTRY_THREAD };

struct touches {
  unsigned unit_shift;
  uint32_t now;     /* the latest tick */
  uint32_t horizon; /* a unit touched since then is in every open entry and in the open step */
  struct shadow units;
  struct vector entries;
  struct entry *innermost;
  size_t hint; /* the entry that last had a unit already; neighbours tend to share it */
  struct timeline timeline;
  struct shadow_hints unit_hints;
};

/* Wherever these return false, memory has run out. */

bool touches_start(struct touches *touches, uint64_t unit);
/* Keeps the timeline. */
void touches_release(struct touches *touches);
/* Empties the timeline and every open entry, which becomes partial. */
void touches_forget(struct touches *touches);

/* Makes sure that there is a tick and a place on the stack for one more entry. */
bool touches_make_room(struct touches *touches);

static inline bool touches_enter(struct touches *touches, struct node *node, bool partial) {
  bool has_room = touches->now < UINT32_MAX &&
                  (touches->entries.count + 1) * sizeof(struct entry) <= touches->entries.bytes;
  if (!has_room && !touches_make_room(touches))
    return false;
  touches->entries.count++;
  touches->horizon = ++touches->now;
  *++touches->innermost = (struct entry){.began = touches->now, .partial = partial, .node = node};
  return true;
}

static inline void touches_set_horizon(struct touches *touches) {
  touches->horizon = max_u64(touches->innermost->began, touches->timeline.began[0]);
}

/* Returns the entry, whose balance is now its count of units. It lasts until the next entry. */
static inline const struct entry *touches_leave(struct touches *touches) {
  const struct entry *ended = touches->innermost--;
  touches->entries.count--;
  for (int kind = 0; kind < TOUCH_KINDS; kind++)
    touches->innermost->balance[kind] += ended->balance[kind];
  touches->innermost->counted |= ended->counted;
  touches_set_horizon(touches);
  return ended;
}

/* Units since the thread began or forgot. */
static inline uint64_t touches_total(const struct touches *touches, enum touch kind) {
  const struct entry *entries = touches->entries.items;
  return -entries[ENTRY_BEFORE].balance[kind];
}

/* For an instruction at or beyond the end of the timeline's open step. */
bool touches_open_step(struct touches *touches, uint64_t instruction);
/* Counts a unit in the open step and in whichever entries lack it. */
bool touches_renew(struct touches *touches, struct unit_times *times, uint64_t unit, bool is_store);

/* Within the open step. */
static inline bool touches_add_bytes(struct touches *touches, uint64_t address, uint64_t size,
                                     bool is_store) {
  uint64_t unit = address >> touches->unit_shift,
           last = (address + size - 1) >> touches->unit_shift;
  do {
    struct unit_times *times =
        shadow_hinted_cell(&touches->units, &touches->unit_hints, unit, sizeof *times);
    if (!times || (times->last[is_store] < touches->horizon &&
                   !touches_renew(touches, times, unit, is_store)))
      return false;
  } while (unit++ < last);
  return true;
}

static inline bool touches_add(struct touches *touches, uint64_t address, uint64_t size,
                               bool is_store, uint64_t instruction) {
  return (instruction < touches->timeline.step_end || touches_open_step(touches, instruction)) &&
         touches_add_bytes(touches, address, size, is_store);
}

#endif
