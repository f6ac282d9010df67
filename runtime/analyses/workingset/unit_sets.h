/* The distinct units that one thread touches in each of its open entries.
 *
 * Time ticks when an entry or a step of the timeline begins, and each unit remembers when it was
 * last read and written. A touch is news to exactly those entries that began after the previous
 * one. Rather than visit them all, it adds one to the innermost entry and takes one from the
 * innermost that already had the unit; an entry that ends hands its balance to its parent. */
#ifndef RUNTIME_ANALYSES_WORKINGSET_UNIT_SETS_H
#define RUNTIME_ANALYSES_WORKINGSET_UNIT_SETS_H

#include "runtime/analyses/workingset/timeline.h"
#include "support/shadow.h"

struct unit_times {
  uint32_t last[2]; /* read, then written; 0 for never */
};

struct entry {
  uint32_t began;
  bool partial, counted;
  struct node *node;
  uint64_t balance[ACCESS_KINDS]; /* modulo 2^64 */
};

/* The stack has two entries at the bottom: all that came before the thread, and the thread. */
enum { ENTRY_BEFORE, ENTRY_THREAD };

struct unit_sets {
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

bool unit_sets_start(struct unit_sets *sets, uint64_t unit);
/* Keeps the timeline. */
void unit_sets_release(struct unit_sets *sets);
/* Empties the timeline and every open entry, which becomes partial. */
void unit_sets_forget(struct unit_sets *sets);

/* Makes sure that there is a tick and a place on the stack for one more entry. */
bool unit_sets_make_room(struct unit_sets *sets);

static inline bool unit_sets_enter(struct unit_sets *sets, struct node *node, bool partial) {
  bool has_room = sets->now < UINT32_MAX &&
                  (sets->entries.count + 1) * sizeof(struct entry) <= sets->entries.bytes;
  if (!has_room && !unit_sets_make_room(sets))
    return false;
  sets->entries.count++;
  sets->horizon = ++sets->now;
  *++sets->innermost = (struct entry){.began = sets->now, .partial = partial, .node = node};
  return true;
}

static inline void unit_sets_set_horizon(struct unit_sets *sets) {
  sets->horizon = max_u64(sets->innermost->began, sets->timeline.began[0]);
}

/* Returns the entry, whose balance is now its count of units. It lasts until the next entry. */
static inline const struct entry *unit_sets_leave(struct unit_sets *sets) {
  const struct entry *ended = sets->innermost--;
  sets->entries.count--;
  for (int kind = 0; kind < ACCESS_KINDS; kind++)
    sets->innermost->balance[kind] += ended->balance[kind];
  sets->innermost->counted |= ended->counted;
  unit_sets_set_horizon(sets);
  return ended;
}

/* Units since the thread began or forgot. */
static inline uint64_t unit_sets_total(const struct unit_sets *sets, enum access_kind kind) {
  const struct entry *entries = sets->entries.items;
  return -entries[ENTRY_BEFORE].balance[kind];
}

/* For an instruction at or beyond the end of the timeline's open step. */
bool unit_sets_open_step(struct unit_sets *sets, uint64_t instruction);
/* Counts a unit in the open step and in whichever entries lack it. */
bool unit_sets_renew(struct unit_sets *sets, struct unit_times *times, uint64_t unit,
                     bool is_store);

/* Within the open step. */
static inline bool unit_sets_add_bytes(struct unit_sets *sets, uint64_t address, uint64_t size,
                                       bool is_store) {
  uint64_t unit = address >> sets->unit_shift, last = (address + size - 1) >> sets->unit_shift;
  do {
    struct unit_times *times =
        shadow_hinted_cell(&sets->units, &sets->unit_hints, unit, sizeof *times);
    if (!times ||
        (times->last[is_store] < sets->horizon && !unit_sets_renew(sets, times, unit, is_store)))
      return false;
  } while (unit++ < last);
  return true;
}

static inline bool unit_sets_add(struct unit_sets *sets, uint64_t address, uint64_t size,
                                 bool is_store, uint64_t instruction) {
  return (instruction < sets->timeline.step_end || unit_sets_open_step(sets, instruction)) &&
         unit_sets_add_bytes(sets, address, size, is_store);
}

#endif
